"""Many TTLs as one change, and an undo of only some of a change."""

from datetime import UTC, datetime, timedelta

import pytest

import inspector
from inspector.cleanup import ttl
from inspector.model.errors import BadInputError


def days_left(opened):
    now = datetime.now(UTC)
    return {it.key: it.expires_at and round((it.expires_at - now) / timedelta(days=1)) for it in opened.items("orgs")}


def test_many_ttls_are_one_change_that_touches_nothing_else(ttl_bench, monkeypatch):
    monkeypatch.setattr(ttl, "_ITEMS_PER_BATCH", 2)
    ttl_bench.put("orgs.acme.ann.episodic", "expired", expires_in=-5, updated_ago=9)
    ttl_bench.put("orgs.acme.ann.episodic", "lasting", updated_ago=3)
    ttl_bench.put("orgs.acme.bob.episodic", "soon", expires_in=5)
    ttl_bench.put("orgs.acme.bob.semantic", "other kind")
    ttl_bench.put("orgs.acme2.eve.episodic", "other tenant")
    before = ttl_bench.dump()
    with inspector.open(ttl_bench.source) as opened:
        kept = [(it.key, it.raw, it.updated_at, it.embedded) for it in opened.items("orgs")]
        plan = opened.set_ttl("orgs.acme.*.episodic", "30d")
        assert ttl_bench.dump() == before
        outcome = plan.apply()
        assert days_left(opened) == {"expired": 30, "lasting": 30, "soon": 30, "other kind": None, "other tenant": None}
        assert [(it.key, it.raw, it.updated_at, it.embedded) for it in opened.items("orgs")] == kept
        assert [(it.action, it.count) for it in opened.changes().changes] == [("ttl", 3)]
        assert opened.undo(outcome.undo_id).apply().done == 3
        assert ttl_bench.dump() == before
        opened.set_ttl("*", None, where="title=soon").apply()
        assert [key for key, left in days_left(opened).items() if left is not None] == ["expired"]


def test_an_item_rewritten_since_the_preview_keeps_its_value_and_ttl(ttl_bench):
    ttl_bench.put("orgs", "rewritten")
    ttl_bench.put("orgs", "same")
    with inspector.open(ttl_bench.source) as opened:
        plan = opened.set_ttl("orgs", "7d")
        ttl_bench.put("orgs", "rewritten", "newer")
        assert [(it.name, it.reason) for it in plan.apply().skipped] == [("rewritten", "changed")]
        assert days_left(opened) == {"rewritten": None, "same": 7}
        with pytest.raises(BadInputError, match="empty"):
            opened.set_ttl("", "7d")
    assert ttl_bench.store.get(("orgs",), "rewritten").value["content"] == "newer"


def test_an_undo_brings_back_the_chosen_items_and_a_later_one_the_rest(bench):
    for key in "abc":
        bench.put("orgs", key)
    before = bench.dump()
    with inspector.open(bench.source) as opened:
        change = opened.purge("orgs", everything=True).apply().undo_id
        assert opened.undo(change).apply(only=[("orgs", "b")]).done == 1
        assert bench.names() == {("orgs", "b")}
        assert opened.changes().changes[0].undone == "partly"
        rest = opened.undo(change)
        assert rest.count == 2
        assert rest.apply().done == 2
        assert opened.changes().changes[0].undone == "yes"
    assert bench.dump() == before
