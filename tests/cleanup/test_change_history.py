"""What the history says of a change, what its undo would bring back, and which items it still accounts for."""

import os

import pytest

import inspector
from inspector.api.cleanup.history import preview_undo
from inspector.cleanup import locking
from inspector.cleanup.made_here import changes_that_left
from inspector.cleanup.undo_file import undo_ids, undo_path
from inspector.model.address import StoreAddress
from inspector.model.errors import NotFoundError
from tests.cleanup.test_large_threads import chat
from tests.support.reading import opened
from tests.support.support_desk import SECRET


@pytest.fixture
def memory(sqlite_bench):
    with inspector.open(sqlite_bench.source) as memory:
        yield memory


def last_changed_by(bench, key):
    address = StoreAddress(("n",), key)
    with opened(bench.source) as sources:
        found = changes_that_left(sources, {address: sources.store.get(("n",), key)})
    return found[address].id if found else None


def test_each_change_is_listed_as_what_it_was_newest_first(memory, sqlite_bench):
    memory.put("n", "a", value={"v": 1}).apply()
    memory.put("n", "a", value={"v": 2}).apply()
    memory.put("n", "a", ttl="1d").apply()
    memory.set_ttl("n.*", "2d").apply()
    memory.set_ttl("n", "2d").apply()
    memory.purge("n", keys="a").apply()
    label = StoreAddress(("n",), "a").label
    assert [it.summary for it in memory.changes().changes] == [
        f"Deleted 1 item: {label}",
        "Changed the TTL of selected under n",
        *(f"{verb} {label}" for verb in ("Changed the TTL of", "Edited", "Added")),
    ]


@pytest.mark.parametrize(("days", "kept"), [(-0.1, True), (0.1, False)])
def test_an_undo_file_is_kept_for_its_days(memory, days, kept):
    path = undo_path(memory.put("n", "a", value={}).apply())
    written = path.stat().st_mtime - (memory.changes().keep_days + days) * 86_400
    os.utime(path, (written, written))
    assert (bool(memory.changes().changes), path.exists()) == (kept, kept)


def test_an_id_is_never_a_path(memory):
    path = undo_path(memory.put("n", "a", value={}).apply())
    outside = path.rename(path.parent.parent / "outside.undo")
    for change_id in ("../outside", path.stem):
        with pytest.raises(NotFoundError, match=change_id):
            memory.changes(forget=change_id)
    assert (outside.exists(), undo_ids()) == (True, [])


def test_the_preview_of_an_undo_counts_searches_and_masks(memory, sqlite_bench, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.deleting.ITEMS_PER_BATCH", 1)
    monkeypatch.setattr("inspector.cleanup.undoing._ROWS_SHOWN", 3)
    sqlite_bench.put("n", "a", f"Green tea {SECRET}", expires_in=-5)
    sqlite_bench.put("n", "b", "Black tea", expires_in=-5)
    sqlite_bench.put("n", "teapot", "China", expires_in=5)
    sqlite_bench.put("n", "z", "Coffee")
    change = memory.purge("n", everything=True).apply().undo_id
    with opened(sqlite_bench.source) as sources:
        whole, tea = preview_undo(sources, change), preview_undo(sources, change, "tea")
        assert (whole.count, whole.expired, whole.found, len(whole.rows)) == (4, 2, 4, 3)
        assert (tea.count, tea.found, [row.name[1] for row in tea.rows]) == (4, 3, ["a", "b", "teapot"])
        assert ("Green tea" in whole.rows[0].text, SECRET in whole.rows[0].text) == (True, False)
        assert SECRET in preview_undo(sources, change, "green", True).rows[0].text


def test_the_preview_of_undoing_a_copy_shows_the_copies(memory, sqlite_bench):
    sqlite_bench.put("n", "a", "Green tea")
    change = memory.copy("n", "m").apply().undo_id
    with opened(sqlite_bench.source) as sources:
        (row,) = preview_undo(sources, change).rows
    assert (row.name, "Green tea" in row.text) == ((("m",), "a"), True)


def test_an_item_is_ours_only_while_it_is_as_our_last_change_left_it(memory, sqlite_bench):
    memory.put("n", "a", value={"v": 1}).apply()
    memory.put("n", "a", value={"v": 2}).apply()
    latest = memory.put("n", "a", value={"v": 1}).apply()
    memory.put("n", "a", ttl="1d").apply()
    memory.put("n", "other", value={"v": 1}).apply()
    assert last_changed_by(sqlite_bench, "a") == latest
    sqlite_bench.store.put(("n",), "a", {"v": 3})
    assert last_changed_by(sqlite_bench, "a") is None
    sqlite_bench.store.delete(("n",), "a")
    assert last_changed_by(sqlite_bench, "a") is None


def test_a_deletion_is_ours_until_it_is_undone_or_the_item_is_back(memory, sqlite_bench):
    for key in "abc":
        sqlite_bench.put("n", key)
    change = memory.purge("n", everything=True).apply().undo_id
    memory.undo(change).apply(only=[("n", "a")])
    sqlite_bench.store.delete(("n",), "a")
    sqlite_bench.put("n", "b")
    assert [last_changed_by(sqlite_bench, key) for key in "abc"] == [None, None, change]


def test_the_same_change_in_another_store_or_to_an_older_item_is_not_ours(memory, sqlite_bench, other):
    memory.put("n", "a", value={"v": 1}).apply()
    other.store.put(("n",), "a", {"v": 1})
    assert last_changed_by(other, "a") is None
    sqlite_bench.sql("UPDATE store SET updated_at = '2020-01-01 00:00:00'")
    assert last_changed_by(sqlite_bench, "a") is None


def test_rows_are_on_the_disk_before_the_database_lets_go_of_them(memory, sqlite_bench, monkeypatch):
    sqlite_bench.put("n", "a", "Green tea")
    synced = []

    def sync(_):
        saved = b"Green tea" in undo_path(*undo_ids()).read_bytes()
        synced.append((saved, sqlite_bench.names()))

    monkeypatch.setattr("inspector.cleanup.undo_file.sync", sync)
    memory.purge("n", everything=True).apply()
    assert synced == [(True, {("n", "a")})]


def test_zeros_that_a_power_cut_left_at_the_end_are_ignored(memory, sqlite_bench):
    sqlite_bench.put("n", "a")
    change = memory.purge("n", everything=True).apply().undo_id
    with undo_path(change).open("ab") as file:
        file.write(bytes(100))
    done = memory.undo(change).apply()
    assert (done.undo_id, done.done, memory.changes().changes[0].undone) == (change, 1, "yes")


def test_the_preview_of_an_undo_warns_of_a_long_lock_only_while_there_is_work(sqlite_storage, monkeypatch):
    monkeypatch.setitem(locking.SAFE_BYTES, "restore", 1)
    with inspector.open(chat(sqlite_storage, "a")) as memory:
        plan = memory.delete_threads("a")
        change = plan.apply().undo_id
        assert memory.undo(change).long_lock.database == plan.database
        assert memory.undo(change).apply(may_lock=True).done == 1
        assert memory.undo(change).long_lock is None


def test_each_further_undo_leaves_what_was_not_chosen_for_later(memory, sqlite_bench):
    for key in "abc":
        sqlite_bench.put("n", key)
    change = memory.purge("n", everything=True).apply().undo_id
    for count, key in enumerate("abc", 1):
        assert (memory.undo(change).apply(only=[("n", key)]).done, len(sqlite_bench.names())) == (1, count)
