"""Moving only some items, a move that is cut off, and undoing one from either side."""

import random
import shutil
from urllib.parse import urlsplit

import pytest

import inspector
from inspector.api.cleanup import copying
from inspector.cleanup import copy_plan
from inspector.cleanup import copying as copying_steps
from inspector.cleanup.undo_file import undo_ids, undo_path
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems, MatchingItems
from inspector.model.copying import CopyRequest, StorePart
from inspector.model.errors import SourceError
from inspector.model.item_filter import parse_filter
from inspector.model.progress import reporting_to
from tests.support.reading import opened


@pytest.fixture
def notes(sqlite_bench, monkeypatch):
    """Three items, each on a page of its own."""
    monkeypatch.setattr("inspector.sources.writable.protocols._ITEMS_PER_PAGE", 1)
    for key in "abc":
        sqlite_bench.put("old", key)
    return sqlite_bench


def move(source, into=None):
    with inspector.open(source.source) as memory:
        return memory.copy("old", "new", into=into and into.source, move=True).apply()


def half(bench):
    """The id of the change that was made in this Store."""
    with inspector.open(bench.source) as memory:
        (change,) = memory.changes().changes
    return change.id


def undo(bench, **options):
    with inspector.open(bench.source) as memory:
        return memory.undo(half(bench)).apply(**options)


@pytest.mark.parametrize(
    "chosen",
    [
        ChosenItems((StoreAddress(("old",), "b"), StoreAddress(("old",), "a"), StoreAddress(("outside",), "a"))),
        MatchingItems(parse_filter("content=text", ("old",)), frozenset([StoreAddress(("old",), "c")])),
    ],
    ids=["chosen", "matching"],
)
def test_only_the_chosen_items_move(notes, chosen):
    notes.put("old.below", "a", "other")
    notes.put("outside", "a")
    with opened(notes.source) as sources:
        preview = copying.preview_copy(sources, CopyRequest(StorePart(("old",)), StorePart(("new",)), chosen, True))
        assert [row[:4] for row in preview.rows] == [(("old",), key, ("new",), "new") for key in "ab"]
        copying.apply_copy(sources, preview.id)
    assert notes.names() == {("new", "a"), ("new", "b"), ("old", "c"), ("old.below", "a"), ("outside", "a")}


def test_the_preview_tells_the_same_value_from_another_and_counts_past_its_list(notes, monkeypatch):
    monkeypatch.setattr(copy_plan, "ROWS_LISTED", 2)
    for key in "def":
        notes.put("old", key)
    notes.put("new", "a")
    notes.put("new", "b", "other")
    notes.sql("UPDATE store SET created_at = '2020-01-01 00:00:00' WHERE prefix = 'new'")
    with inspector.open(notes.source) as memory:
        plan = memory.copy("old", "new", move=True)
        assert (plan.counts, [row.key for row in plan.rows]) == ({"there": 1, "taken": 1, "new": 4}, [*"abcd"])
        done = plan.apply()
    assert (done.copied, done.skipped, done.changed) == (4, 2, [])


def test_every_item_of_a_page_is_checked_against_the_preview(sqlite_bench):
    for key in "abc":
        sqlite_bench.put("old", key)
    with inspector.open(sqlite_bench.source) as memory:
        plan = memory.copy("old", "new", move=True)
        sqlite_bench.put("old", "c", "newer")
        sqlite_bench.put("old", "d")
        done = plan.apply()
    assert (done.skipped, [(row.key, row.fate) for row in done.changed]) == (2, [("c", "changed"), ("d", "changed")])
    assert sqlite_bench.names() == {("new", "a"), ("new", "b"), ("old", "c"), ("old", "d")}


def test_an_item_that_is_written_just_after_it_was_read_is_not_moved(notes, monkeypatch):
    with inspector.open(notes.source) as memory:
        plan, pages = memory.copy("old", "new", move=True), copy_plan.CopyJob.pages

        def raced(job):
            for page in pages(job):
                if page[0].key == "b":
                    notes.put("old", "b", "newer")
                yield page

        monkeypatch.setattr(copy_plan.CopyJob, "pages", raced)
        assert [row.key for row in plan.apply().changed] == ["b"]
        assert memory.item("old", "b").value["content"] == "newer"


def test_a_stop_leaves_each_item_on_one_side(notes):
    with opened(notes.source) as sources:
        preview = copying.preview_copy(sources, CopyRequest(StorePart(("old",)), StorePart(("new",)), move=True))
        with reporting_to(lambda progress: progress.done == 2 and copying.stop_copy(sources, preview.id)):
            assert copying.apply_copy(sources, preview.id).copied == 2
    assert notes.names() == {("new", "a"), ("new", "b"), ("old", "c")}


def test_a_failure_says_how_far_it_came_and_what_undoes_it(notes, other):
    other.sql("CREATE TRIGGER full BEFORE INSERT ON store WHEN new.key = 'c' BEGIN SELECT RAISE(ABORT, 'no room'); END")
    with pytest.raises(SourceError, match=r"no room.*Done before that: 2\.") as failed:
        move(notes, other)
    assert f"Change {half(other)} takes back" in str(failed.value)
    assert notes.names() == {("old", "c")}


def test_one_store_that_passes_for_two_loses_nothing(notes, monkeypatch):
    before = notes.dump()
    monkeypatch.setattr(copy_plan.CopyJob, "_is_one_store", lambda _: False)
    with inspector.open(notes.source) as memory, pytest.raises(SourceError, match="seem to be one Store"):
        memory.copy("old", into=notes.source, move=True).apply()
    assert notes.dump() == before


def test_a_copys_vectors_are_no_newer_than_the_originals(notes):
    notes.sql("UPDATE store_vectors SET updated_at = '2020-01-01 00:00:00' WHERE key = 'a'")
    move(notes)
    with inspector.open(notes.source) as memory:
        assert [it.key for it in memory.doctor().findings if it.code == "outdated-vector"] == ["a"]


@pytest.mark.parametrize("side", ["source", "target"])
def test_either_side_undoes_both_halves_a_few_items_at_a_time(notes, other, side):
    before = notes.dump(), other.dump()
    move(notes, other)
    bench, namespace = (notes, "old") if side == "source" else (other, "new")
    assert undo(bench, only=[(namespace, "b")]).done == 1
    assert (notes.names(), other.names()) == ({("old", "b")}, {("new", "a"), ("new", "c")})
    assert [it.name for it in undo(bench).skipped] == ["b"]
    assert (notes.dump(), other.dump()) == before


def test_undoing_at_the_source_keeps_a_copy_whose_original_cannot_come_back(notes, other):
    move(notes, other)
    notes.put("old", "a", "written since")
    assert [(it.namespace, it.reason) for it in undo(notes).skipped] == [(("old",), "newer"), (("new",), "only copy")]
    assert other.names() == {("new", "a")}


def test_a_copy_that_replaced_its_own_value_is_no_only_copy(notes, other):
    other.put("new", "a")
    other.sql("UPDATE store SET created_at = '2020-01-01 00:00:00'")
    before = other.dump()
    with inspector.open(notes.source) as memory:
        memory.copy("old", "new", into=other.source, move=True, overwrite=True).apply()
    notes.put("old", "a", "written since")
    assert ([it.reason for it in undo(other).skipped], other.dump()) == (["newer"], before)


def test_without_the_undo_file_of_the_originals_the_copies_stay(notes, other):
    move(notes, other)
    undo_path(half(notes)).unlink()
    assert ({it.reason for it in undo(other).skipped}, len(other.names())) == ({"only copy"}, 3)


def test_a_store_that_has_moved_is_named_for_the_undo(notes, other, tmp_path):
    move(notes, other)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(other, "source", shutil.move(other.source, str(tmp_path / "elsewhere.sqlite")))
        with pytest.raises(SourceError, match=r"originals are back.*`undo --with` names it"):
            undo(notes)
        assert len(notes.names()) == len(other.names()) == 3
        undo(notes, other=other.source)
        assert not other.names()


def test_a_move_is_listed_once_in_each_store_and_forgotten_whole(notes, other):
    move(notes, other)
    assert half(notes) != half(other)
    with inspector.open(other.source) as memory:
        memory.changes(forget=half(other))
        assert not undo_ids()
        memory.copy("new", "newer", move=True).apply()
        assert [(it.action, it.count) for it in memory.changes().changes] == [("move", 3)]


def test_the_source_undoes_a_copy_that_it_has_just_made(notes, other):
    with inspector.open(notes.source) as memory:
        done = memory.copy("old", into=other.source).apply()
        assert (memory.undo(done.undo_id).apply().done, other.names()) == (3, set())


def test_an_original_that_is_written_once_its_copy_is_made_stays(notes, monkeypatch):
    delete = copying_steps._delete_originals

    def raced(job, source, originals, *rest):
        if ("new", "b") in originals:
            notes.put("old", "b", "newer")
        delete(job, source, originals, *rest)

    monkeypatch.setattr(copying_steps, "_delete_originals", raced)
    done = move(notes)
    assert (done.copied, [row.key for row in done.changed], ("old", "b") in notes.names()) == (2, ["b"], True)


def test_what_is_in_a_target_within_the_source_is_not_copied_again(notes):
    notes.put("old.backup", "earlier")
    with inspector.open(notes.source) as memory:
        assert memory.copy("old", "old.backup").apply().copied == 3
    assert {name for name, _ in notes.names()} == {"old", "old.backup"}


def test_undo_finds_the_other_store_in_its_schema(postgres_bench, other, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", urlsplit(postgres_bench.source).password)
    postgres_bench.put("old", "a")
    postgres_bench.sql("CREATE SCHEMA moved")
    for table in ("store", "store_vectors"):
        postgres_bench.sql(f"ALTER TABLE {table} SET SCHEMA moved")
    postgres_bench.sql("CREATE TABLE store (LIKE moved.store INCLUDING ALL)")
    with inspector.open(postgres_bench.source, schema="moved") as memory:
        memory.copy("old", into=other.source, move=True).apply()
    undo(other)
    assert (postgres_bench.names("moved.store"), postgres_bench.names(), other.names()) == (
        {("old", "a")},
        set(),
        set(),
    )


def test_marks_hold_what_a_set_would():
    chance, marks, expected = random.Random(3), copy_plan.Marks(), set()
    for _ in range(3):
        some = [chance.randrange(-5_000, 5_000) for _ in range(1_000)]
        marks.update(some)
        expected.update(some)
        assert {it for it in range(-5_000, 5_000) if it in marks} == expected
