"""Which items and fields get vectors. The embedder runs in this process, since the sandbox is not the matter here."""

from types import SimpleNamespace

import pytest

from inspector.cleanup.embedding import apply_embedding, new_vectors, plan_embedding
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems, MatchingItems, WholeNamespace
from inspector.model.errors import BadInputError
from inspector.model.item_filter import parse_filter
from inspector.model.progress import reporting_to
from inspector.model.recall import IndexConfig
from tests.cleanup.stores import open_bench
from tests.support import embedders
from tests.support.reading import opened

ALL = WholeNamespace(())
VALUE = {"text": "green tea", "title": "drinks"}


def embedder(*fields):
    return SimpleNamespace(embed=embedders.function, config=IndexConfig({"text_fields": fields}) if fields else None)


@pytest.fixture
def store(tmp_path):
    with open_bench("sqlite", tmp_path, index=embedders.index) as bench:
        yield bench.store


@pytest.fixture
def sources(store, tmp_path):
    with opened(tmp_path / "store.sqlite") as sources:
        yield sources


def fields(plan):
    return {row.key: row.fields for row in plan.rows}


def test_fields_come_from_the_config_or_else_from_the_nearest_vectors(store, sources):
    store.put(("texts",), "text", VALUE, index=["text"])
    store.put(("titles",), "title", VALUE, index=["title"])
    store.put(("texts",), "beside", VALUE, index=False)
    store.put(("apart",), "apart", VALUE, index=False)
    store.put(("apart",), "blank", {"other": 1}, index=False)

    inferred, configured = (plan_embedding(sources, ALL, it) for it in (embedder(), embedder("title")))

    assert fields(inferred) == {"beside": ("text",), "apart": ("text", "title")}
    assert fields(configured) == {"beside": ("title",), "apart": ("title",)}
    assert inferred.characters == len("green tea") * 2 + len("drinks")
    assert [note.split()[-1] for note in inferred.notes] == ["them.", "1.", "1."]
    assert not any("inferred" in note for note in configured.notes)
    assert [*new_vectors(sources.store, embedder("title"), StoreAddress(("texts",), "new"), VALUE)[0]] == ["title"]


def test_an_items_own_fields_stay_and_are_not_mixed_with_the_whole_value(store, sources):
    type(store)(store.conn, index=embedders.word_index("$")).put(("n",), "whole", VALUE)
    store.put(("n",), "own", VALUE, index=["title"])
    assert not plan_embedding(sources, ALL, embedder("text")).rows
    plan = plan_embedding(sources, ALL, embedder("text"), everything=True)
    assert fields(plan) == {"whole": ("$",), "own": ("text", "title")}
    assert {row.reason for row in plan.rows} == {"asked"}
    assert (apply_embedding(sources, plan, embedder("text")).done, plan.unchanged) == (1, 1)


@pytest.mark.parametrize(
    "selection",
    [
        ChosenItems((StoreAddress(("n",), "a"),)),
        MatchingItems(parse_filter("", ("n",)), frozenset([StoreAddress(("n",), "b")])),
    ],
    ids=["chosen", "matching"],
)
def test_only_the_chosen_items_are_embedded(store, sources, selection):
    for namespace, key in (("n", "a"), ("n", "b"), ("m", "a")):
        store.put((namespace,), key, VALUE, index=False)
    assert [row[:2] for row in plan_embedding(sources, selection, embedder("text")).rows] == [(("n",), "a")]


def test_vectors_of_an_unknown_model_must_all_be_replaced(store, sources):
    """No vector can be checked, since each stands for an older text."""
    for namespace in "nm":
        store.put((namespace,), "a", VALUE)
        store.conn.execute("UPDATE store_vectors SET updated_at = '2020-01-01 00:00:00'")
        store.put((namespace,), "a", {"text": "coffee"}, index=False)
    with pytest.raises(BadInputError, match="embed the whole Store"):
        plan_embedding(sources, WholeNamespace(("n",)), embedder("text"))
    assert apply_embedding(sources, plan_embedding(sources, ALL, embedder("text")), embedder("text")).done == 2


@pytest.mark.parametrize(("stop_at", "done"), [(None, 4), (2, 1)])
def test_batches_add_up_and_can_be_stopped(store, sources, monkeypatch, stop_at, done):
    monkeypatch.setattr("inspector.cleanup.embedding._TEXTS_PER_CALL", 2)
    for key in "abcde":
        store.put(("n",), key, VALUE, index=False)
    plan = plan_embedding(sources, ALL, embedder("text"))
    store.delete(("n",), "a")
    with reporting_to(lambda it: setattr(plan, "stopped", it.stage == "Embedding" and it.done == stop_at)):
        outcome = apply_embedding(sources, plan, embedder("text"))
    assert (outcome.total, outcome.done, outcome.skipped) == (5, done, [(("n",), "a", "gone")])
    assert store.conn.execute("SELECT count(*) FROM store_vectors").fetchone() == (done,)


def test_a_vector_that_only_seemed_old_stops_seeming_so(store, sources):
    for key in ("checked", "touched"):
        store.put(("n",), key, VALUE)
    store.conn.execute("UPDATE store_vectors SET updated_at = '2020-01-01 00:00:00' WHERE key = 'touched'")
    plan = plan_embedding(sources, ALL, embedder("text", "title"))
    assert (plan.rows[0].reason, apply_embedding(sources, plan, embedder()).done, plan.unchanged) == ("changed", 0, 1)
    assert not plan_embedding(sources, ALL, embedder("text", "title")).rows


def test_a_new_value_with_no_text_in_the_fields_says_that_it_gets_no_vector(store, sources):
    store.put(("n",), "a", VALUE)
    vectors, notes = new_vectors(sources.store, embedder("text"), StoreAddress(("n",), "a"), {"other": 1})
    assert (vectors, "no text at text, title" in notes[-1]) == ({}, True)


def test_vectors_of_another_size_are_refused_even_where_none_can_be_compared(store, sources):
    store.put(("n",), "a", VALUE)
    store.conn.execute("UPDATE store_vectors SET updated_at = '2020-01-01 00:00:00'")
    store.put(("n",), "a", {"text": "coffee"}, index=False)
    plan = plan_embedding(sources, ALL, embedder("text"))
    with pytest.raises(BadInputError, match="gives 8 numbers"):
        apply_embedding(sources, plan, SimpleNamespace(embed=embedders.other_size, config=None))
