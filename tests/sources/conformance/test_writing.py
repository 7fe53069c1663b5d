"""What every adapter must do when it is asked for a change: make it and take it back exactly, or say why not.

The tests share each database, and so leave it as they found it.
"""

from datetime import UTC, datetime, timedelta

import pytest

import inspector
from inspector.api.cleanup.overview import availability
from inspector.model.editing import RacedError
from inspector.model.errors import BadInputError, SourceError
from tests.sources.conformance.adapters import MEMORIES
from tests.support.reading import opened


def contents(memory):
    """All that can be read, since a database's bytes differ once it has been written to."""
    threads = [thread.thread_id for thread in memory.threads()]
    return items(memory), {it: (memory.history(it), memory.state(it, reveal=True).values) for it in threads}


def items(memory):
    return {(item.namespace, item.key): item for item in memory.items()}


@pytest.fixture
def memory(sample):
    with inspector.open(*sample.sources) as memory:
        before = contents(memory)
        yield memory
        assert contents(memory) == before


@pytest.fixture
def reasons(sample):
    with opened(*sample.sources) as sources:
        return availability(sources)


@pytest.fixture
def store(reasons, request):
    if reasons.store:
        pytest.skip("Its Store can only be read.")
    return request.getfixturevalue("memory")


@pytest.fixture
def threads(reasons, request):
    if reasons.threads:
        pytest.skip("Its threads can only be read.")
    return request.getfixturevalue("memory")


def undo(memory, change_id):
    outcome = memory.undo(change_id).apply()
    return outcome.done, [entry.reason for entry in outcome.skipped]


def test_a_plan_changes_nothing_or_is_refused_with_the_reason(sample, memory, reasons):
    before = sample.dump()
    for reason, plan in (
        (reasons.store, lambda: memory.purge(MEMORIES, everything=True)),
        (reasons.store, lambda: memory.put(MEMORIES, "/m.md", file="new")),
        (reasons.threads, lambda: memory.delete_threads([sample.long])),
    ):
        if reason is None:
            assert plan().database
        else:
            with pytest.raises(SourceError) as refused:
                plan()
            assert str(refused.value) == reason
    assert sample.dump() == before


def test_a_namespace_goes_by_whole_labels_and_comes_back(store):
    before = items(store)
    for label in sorted({namespace[0] for namespace, _ in before if "." not in namespace[0]}):
        plan, chosen = store.purge([label], everything=True), {it for it in before if it[0][0] == label}
        assert {(row.namespace, row.name) for row in plan.rows} == chosen
        outcome = plan.apply()
        assert (outcome.done, items(store).keys()) == (len(chosen), before.keys() - chosen)
        assert undo(store, outcome.undo_id) == (len(chosen), [])


def test_only_what_is_old_or_expired_is_chosen_as_such(store):
    expired = {name for name, item in items(store).items() if item.expired}
    assert {(row.namespace, row.name) for row in store.purge(expired=True).rows} == expired
    assert store.purge(older_than="1d").count == 0


def test_what_changed_since_the_preview_is_left_alone(store):
    added = [store.put("new", key, value={"v": 1}).apply() for key in ("gone", "rewritten", "same")]
    plan = store.purge("new", everything=True)
    assert undo(store, added[0]) == (1, [])
    store.put("new", "rewritten", value={"v": 2}).apply()
    outcome = plan.apply()
    assert {entry.name: entry.reason for entry in outcome.skipped} == {"gone": "gone", "rewritten": "changed"}
    assert (outcome.done, [item.value for item in store.items("new")]) == (1, [{"v": 2}])
    store.purge("new", everything=True).apply()


def test_undo_overwrites_nothing_newer_and_can_be_repeated(store):
    deleted = store.purge(MEMORIES, keys=["/m.md"]).apply().undo_id
    newer = store.put(MEMORIES, "/m.md", file="newer").apply()
    assert (undo(store, deleted), store.item(MEMORIES, "/m.md").data) == ((0, ["newer"]), b"newer")
    assert [undo(store, it) for it in (newer, deleted, deleted)] == [(1, []), (1, []), (0, ["in place"])]


def test_an_edit_is_read_back_as_typed_unless_it_was_raced(store):
    late = store.put(MEMORIES, "/m.md", file="late")
    edit = store.put(MEMORIES, "/m.md", file="文\r\n").apply()
    with pytest.raises(RacedError):
        late.apply()
    assert store.item(MEMORIES, "/m.md").data == "文\r\n".encode()
    assert undo(store, edit) == (1, [])


def test_a_ttl_is_set_or_refused(sample, store):
    if not any(sample.items.values()):
        with pytest.raises((BadInputError, SourceError), match="no TTL"):
            store.put(MEMORIES, "/m.md", ttl="2h")
        return
    edit = store.put(MEMORIES, "/m.md", ttl="2h").apply()
    assert timedelta(hours=1) < store.item(MEMORIES, "/m.md").expires_at - datetime.now(UTC) <= timedelta(hours=2)
    assert undo(store, edit) == (1, [])


def test_an_erasure_has_no_undo(store):
    store.put("new", "k", value={"v": 1}).apply()
    outcome = store.purge("new", keys=["k"]).apply(erase=True)
    assert (outcome.done, outcome.undo_id, store.changes().changes[0].status) == (1, None, "no undo")


@pytest.mark.parametrize("large", [False, True])
def test_a_thread_goes_whole_and_comes_back_whole(sample, threads, monkeypatch, large):
    if large:
        monkeypatch.setattr("inspector.cleanup.deleting.BYTES_PER_BATCH", 1)
    plan, late = threads.delete_threads([sample.long, "absent"]), threads.delete_threads([sample.long])
    outcome = plan.apply()
    assert (plan.count, outcome.done, [it.thread_id for it in threads.threads()]) == (1, 1, [sample.short])
    assert (threads.delete_threads([sample.long]).count, late.apply().skipped[0].reason) == (0, "gone")
    assert undo(threads, outcome.undo_id) == (1, [])
    assert threads.delete_threads([sample.long]).rows == plan.rows
