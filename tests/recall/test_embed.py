"""Embedding mends missing and outdated vectors, writes nothing else, and never mixes two models."""

import pytest

import inspector
from inspector.model.errors import BadInputError
from tests.support.embedders import embedder_in

pytestmark = pytest.mark.usefixtures("trusted_embedders")

FACTS = ("users", "ann")


@pytest.fixture
def bench(open_indexed):
    """One item is right, one has no vector, and one has the vector of its old text."""
    with open_indexed() as made:
        made.store.put(FACTS, "right", {"text": "has a dog"}, ttl=60)
        made.store.put(FACTS, "changed", {"text": "likes coffee"})
        made.sql("UPDATE store_vectors SET updated_at = '2020-01-01 00:00:00' WHERE key = 'changed'")
        made.store.put(FACTS, "changed", {"text": "likes green tea"}, index=False)
        made.store.put(FACTS, "missing", {"text": "pays in euro"}, index=False, ttl=60)
        yield made


def exact(bench, text):
    return [it.key for it in bench.store.search(FACTS, query=text, refresh_ttl=False) if it.score > 0.9999]


def vector_findings(memory):
    return {(it.code, it.key) for it in memory.doctor().findings if "vector" in it.code}


def test_the_doctor_finds_them_and_embed_mends_them_until_undo(bench, tmp_path):
    before = bench.dump()
    with inspector.open(bench.source) as memory:
        assert vector_findings(memory) == {("missing-vector", "missing"), ("outdated-vector", "changed")}
        plan = memory.embed(embedder_in(tmp_path, "function"))
        assert ([row[1:] for row in plan.rows], bench.dump()) == (
            [("changed", "changed", ("text",)), ("missing", "missing", ("text",))],
            before,
        )
        done = plan.apply()
        assert (done.done, bench.dump()["store"]) == (2, before["store"])
        assert [exact(bench, text) for text in ("likes green tea", "pays in euro")] == [["changed"], ["missing"]]
        assert not vector_findings(memory)
        memory.undo(done.undo_id).apply()
    assert bench.dump() == before


def test_a_namespace_that_is_never_embedded_is_no_fault(open_indexed):
    with open_indexed() as bench, inspector.open(bench.source) as memory:
        bench.store.put(("users", "ann", "facts"), "tea", {"text": "green tea"})
        bench.store.put(("users", "ann", "settings"), "theme", {"text": "dark"}, index=False)
        bench.store.put(("users", "bob", "facts"), "dog", {"text": "a dog"}, index=False)
        assert vector_findings(memory) == {("missing-vector", "dog")}


@pytest.mark.parametrize(("name", "cause"), [("other_model", "Two models"), ("other_size", "gives 8 numbers")])
def test_another_model_is_refused(bench, tmp_path, name, cause):
    with inspector.open(bench.source) as memory:
        with pytest.raises(BadInputError, match=cause):
            memory.embed(embedder_in(tmp_path, name))
        with pytest.raises(BadInputError, match=cause):
            memory.put(FACTS, "right", value={"text": "has a cat"}, embedder=embedder_in(tmp_path, name))


def test_an_item_that_changes_after_the_preview_is_skipped(bench, tmp_path):
    with inspector.open(bench.source) as memory:
        plan = memory.embed(embedder_in(tmp_path, "index"))
        bench.store.put(FACTS, "missing", {"text": "pays in yen"})
        assert [(it.name, it.reason) for it in plan.apply().skipped] == [("missing", "changed")]
    assert exact(bench, "pays in yen") == ["missing"]


def test_an_edit_with_an_embedder_is_recalled_by_its_new_text(bench, tmp_path):
    before = bench.dump()
    with inspector.open(bench.source) as memory:
        undo = memory.put(FACTS, "right", value={"text": "has a cat"}, embedder=embedder_in(tmp_path, "index")).apply()
        assert (exact(bench, "has a cat"), exact(bench, "has a dog")) == (["right"], [])
        memory.undo(undo).apply()
    assert bench.dump() == before
