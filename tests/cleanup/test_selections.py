"""A selection takes what it names and no more, and a batch at a time counts as all at once."""

import pytest

import inspector
from inspector.api.cleanup import deleting
from inspector.cleanup import ttl
from inspector.cleanup.deleting import batches
from inspector.cleanup.undo_file import UndoFile
from inspector.model.address import StoreAddress
from inspector.model.cleanup import MatchingItems, Ticks, WholeNamespace
from inspector.model.item_filter import parse_filter
from inspector.model.progress import reporting_to
from inspector.sources.writable.protocols import CandidateRow
from tests.cleanup.test_large_threads import chat
from tests.support.reading import opened


@pytest.fixture
def memory(sqlite_bench):
    """The same keys stand in a namespace, below it and beside it. All have expired."""
    for name in ("n", "n.below", "m"):
        for key in "ab":
            sqlite_bench.put(name, key, name, expires_in=-5, updated_ago=9)
    with inspector.open(sqlite_bench.source) as memory:
        yield memory


def names(rows):
    return sorted(".".join((*row.namespace, row.name)) for row in rows)


def test_keys_are_taken_from_their_very_namespace(memory):
    plan = memory.purge("n", keys=["a", "b", "x", "y", "z", "z"])
    assert names(plan.rows) == ["n.a", "n.b"]
    assert "3 of the chosen items could not be found." in plan.notes


def test_only_what_has_expired_in_the_namespace_is_taken(memory):
    plan = memory.purge("n", expired=True)
    assert names(plan.rows) == ["n.a", "n.b", "n.below.a", "n.below.b"]
    assert {row[2:] for row in plan.rows} <= {(len(it.raw), it.updated_at, it.expires_at) for it in memory.items()}


def test_an_item_that_two_rules_cover_is_taken_once(memory):
    plan = memory.purge(rules=["n=1d", "*.below=1d"])
    assert names(plan.rows) == ["n.a", "n.b", "n.below.a", "n.below.b"]


def test_a_filter_takes_neither_what_is_spared_nor_a_namesake_below(memory, sqlite_bench):
    selection = MatchingItems(parse_filter("content=n", ("n",)), frozenset([StoreAddress(("n",), "b")]))
    with opened(sqlite_bench.source) as sources:
        assert names(deleting.preview_rows(sources, deleting.preview(sources, selection).id).rows) == ["n.a"]


def test_a_search_and_a_deletion_in_many_steps_count_everything(memory, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.plan._PART_SECONDS", -1)
    monkeypatch.setattr("inspector.cleanup.plan._ROWS_PER_LOOK_AT_THE_CLOCK", 1)
    monkeypatch.setattr("inspector.cleanup.deleting.ITEMS_PER_BATCH", 2)
    earlier = memory.set_ttl("*", "1d").apply().undo_id
    plan = memory.purge(older_than="1d")
    assert (plan.count, plan.apply(erase=True).done) == (6, 6)
    assert [it.change_id for it in plan.surviving_copies()] == [earlier] * 6


def test_threads_that_are_missing_or_still_busy_are_counted(sqlite_storage, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.plan._KEYS_PER_READ", 2)
    with inspector.open(chat(sqlite_storage, "a", "b", "c")) as memory:
        plan = memory.delete_threads(["a", "x", "b", "y", "c"])
    assert [row.name for row in plan.rows] == ["a", "b", "c"]
    assert [note.split(" threads")[0] for note in plan.notes] == ["2 of the chosen", "3 of these"]


def test_a_batch_ends_at_its_count_or_before_its_bytes(monkeypatch):
    monkeypatch.setattr("inspector.cleanup.deleting.BYTES_PER_BATCH", 10)
    rows = [CandidateRow(("",), 0, size) for size in (1, 1, 1, 4, 4, 2, 7, 10, 1, 1, 1, 1)]
    assert [[it.size for it in batch] for batch in batches(rows, 3)] == [
        [1, 1, 1],
        [4, 4],
        [2, 7],
        [10],
        [1, 1, 1],
        [1],
    ]


def test_an_erasure_of_a_large_thread_keeps_no_copy(sqlite_storage, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.deleting.BYTES_PER_BATCH", 1)
    monkeypatch.setattr(UndoFile, "append", lambda _, kind, amount, payload=None, **__: saved.append(payload))
    saved = []
    with inspector.open(chat(sqlite_storage, "a")) as memory:
        assert memory.delete_threads("a").apply(erase=True).done == 1
    assert saved == [None, None]


def test_new_ttls_count_what_has_changed_or_gone_and_can_be_stopped(memory, sqlite_bench, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.ttl._ITEMS_PER_BATCH", 2)
    plan = memory.set_ttl("n", "1d")
    sqlite_bench.store.delete(("n",), "a")
    done = plan.apply()
    assert (done.total, done.done, done.skipped) == (4, 3, [(("n",), "a", "gone")])
    assert len(sqlite_bench.names("store_vectors")) >= 5

    with opened(sqlite_bench.source) as sources:
        preview = deleting.preview(sources, WholeNamespace(("n",)), "ttl")
        with reporting_to(lambda progress: progress.done == 2 and deleting.stop(sources, preview.id)):
            assert deleting.apply_ttl(sources, preview.id, Ticks(), "clear").done == 2


def test_an_item_that_is_written_just_before_its_ttl_is_not_counted(memory, sqlite_bench, monkeypatch):
    read = ttl._unchanged_values

    def raced(*arguments):
        yield from read(*arguments)
        sqlite_bench.put("m", "a", "newer")

    monkeypatch.setattr(ttl, "_unchanged_values", raced)
    done = memory.set_ttl("m", "1d").apply()
    assert (done.done, done.skipped, memory.item("m", "a").expires_at) == (1, [(("m",), "a", "changed")], None)
