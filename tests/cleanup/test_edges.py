"""Rules of clean-up that no ordinary deletion shows."""

import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

import inspector
from inspector.api.cleanup import deleting
from inspector.api.cleanup.editing import open_draft
from inspector.cleanup.undo_file import undo_path
from inspector.formats.times import id_prefix_at
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenThreads, Ticks
from inspector.model.progress import reporting_to
from tests.cleanup.test_large_threads import chat
from tests.support.reading import execute, opened


def test_a_thread_whose_subagent_is_at_work_is_not_idle(sqlite_storage):
    source, then = chat(sqlite_storage, "idle", "busy"), datetime.now(UTC) - timedelta(days=9)
    execute(
        source,
        "INSERT INTO checkpoints SELECT thread_id, 'tools:1', checkpoint_id, NULL, type, checkpoint, metadata"
        " FROM checkpoints WHERE thread_id = 'busy'",
    )
    old = id_prefix_at(then)
    execute(
        source,
        "UPDATE checkpoints SET checkpoint_id = ? || substr(checkpoint_id, ?) WHERE checkpoint_ns = ''",
        [old, len(old) + 1],
    )
    with inspector.open(source) as memory:
        (row,) = memory.delete_threads(idle="7d").rows
        compaction = memory.compact(idle="7d").preview
    assert [it.thread_id for it in (*compaction.threads, *compaction.skipped)] == ["idle"]
    assert (row.name, abs(row.updated_at - then) < timedelta(hours=1)) == ("idle", True)


def test_stop_ends_the_copy_of_a_large_thread_at_once(sqlite_storage, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.deleting.BYTES_PER_BATCH", 1)
    with opened(chat(sqlite_storage, "a")) as sources:
        preview, pages = deleting.preview(sources, ChosenThreads(("a",))), []

        def stop(progress):
            if progress.total == preview.size:
                pages.append(progress)
                deleting.stop(sources, preview.id)

        with reporting_to(stop):
            assert (deleting.apply(sources, preview.id, Ticks()).done, len(pages)) == (0, 1)


def test_a_damaged_undo_file_hides_no_other_change(sqlite_bench):
    with inspector.open(sqlite_bench.source) as memory:
        damaged, whole = (memory.put("n", key, value={}).apply() for key in "ab")
        undo_path(damaged).write_bytes(b"?")
        history = memory.changes()
    assert ([change.id for change in history.changes], damaged in history.problems[0]) == ([whole], True)


def test_a_new_item_starts_as_a_record_only_beside_records(sqlite_bench):
    sqlite_bench.store.put(("n", "records"), "profile", {"age": 3})
    with opened(sqlite_bench.source) as sources:
        drafts = [open_draft(sources, StoreAddress(namespace, "new")) for namespace in (("n",), ("n", "records"))]
    assert [draft.is_file for draft in drafts] == [True, False]


def test_an_erasure_overwrites_the_pages_that_it_frees(sqlite_bench, monkeypatch):
    def as_most_builds(*arguments, connect=sqlite3.connect, **options):
        """Debian's SQLite overwrites them unasked."""
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", as_most_builds)
    sqlite_bench.store.put(("n",), "k", {"note": "forget me " * 5_000})
    path = Path(sqlite_bench.source)
    assert b"forget me" in path.read_bytes()
    with inspector.open(path) as memory:
        memory.purge("n", everything=True).apply(erase=True)
    assert b"forget me" not in path.read_bytes()
