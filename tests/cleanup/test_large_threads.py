"""A large thread is copied with no lock held, then verified and deleted. Here every thread counts as large."""

import random
import sqlite3
import tracemalloc
from contextlib import closing, suppress
from itertools import count

import pytest
from langgraph.graph import START, MessagesState, StateGraph

from inspector.api.cleanup import deleting, history
from inspector.cleanup import locking
from inspector.cleanup.undo_file import PAGE, UndoFile, undo_folder, undo_path
from inspector.model.cleanup import ChosenThreads, Ticks
from inspector.model.errors import InspectorError
from inspector.model.progress import reporting_to
from tests.cleanup.stores import delete, dump
from tests.cleanup.test_failures import crashing
from tests.support.agents import config
from tests.support.reading import execute, opened

both = pytest.mark.parametrize("storage", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(autouse=True)
def _small_pages(monkeypatch):
    monkeypatch.setattr("inspector.cleanup.deleting.BYTES_PER_BATCH", 1)
    for module in ("sql.writing.connection", "sqlite.writing"):
        monkeypatch.setattr(f"inspector.sources.{module}.PAGE_BYTES", 3_000)


def chat(storage, *threads, words=100):
    graph = StateGraph(MessagesState).add_node("chat", lambda state: {"messages": [("ai", "word " * words)]})
    compiled = graph.add_edge(START, "chat").compile(checkpointer=storage.saver)
    for thread in threads:
        compiled.invoke({"messages": [("user", "Hello.")]}, config(thread))
    return storage.checkpoints_source


def while_copying(sources, meanwhile):
    """Delete thread `a`, and call `meanwhile` with the preview's id once its first page is saved."""
    preview, waiting = deleting.preview(sources, ChosenThreads(("a",))), [meanwhile]
    with reporting_to(lambda progress: progress.total == preview.size and waiting and waiting.pop()(preview.id)):
        outcome = deleting.apply(sources, preview.id, Ticks())
    assert not waiting
    return outcome


def no_copy_is_kept():
    return all(b"word word" not in path.read_bytes() for path in undo_folder().glob("*.undo"))


@both
def test_they_go_whole_and_come_back_whole(storage, cli):
    source = chat(storage, "a", "b", "a", "kept", "a")
    original = dump(source)
    change = cli("delete-threads", source, "--thread", "a", "--thread", "b", "--yes", "--json").json["undo"]
    without = dump(source)
    with UndoFile.open(change) as undo:
        assert all(len(frames.pages) > 1 for frames in undo.batch_frames())
    whole = undo_path(change).read_bytes()
    assert cli("undo", source, "--id", change, "--json").json == {"restored": 2, "skipped": 0}
    assert dump(source) == original

    undo_path(change).write_bytes(whole)  # as after a crash between the commit and its mark
    chat(storage, "b")
    said = cli("undo", source, "--id", change).stderr
    assert ("Skipped a: already as it was" in said, "Skipped b: written or deleted since" in said) == (True, True)
    for thread in "ab":
        storage.saver.delete_thread(thread)
    assert dump(source) == without


@both
@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_an_agent_writes_during_the_copy_without_waiting(storage, journal):
    source = chat(storage, "a", "a")
    if storage.kind == "sqlite":
        storage.saver.conn.executescript(f"PRAGMA journal_mode = {journal}; PRAGMA busy_timeout = 0")
    with opened(source) as sources:
        assert while_copying(sources, lambda _: chat(storage, "live")).done == 1
    assert execute(source, "SELECT DISTINCT thread_id FROM checkpoints") == [("live",)]


@both
@pytest.mark.parametrize("change", ["a new turn", "a row of the same size"])
def test_one_that_changes_during_the_copy_stays(storage, change):
    source = chat(storage, "a", "a")
    current = {}

    def write(_):
        if change == "a new turn":
            chat(storage, "a")
        else:
            execute(source, "UPDATE checkpoints SET parent_checkpoint_id = upper(parent_checkpoint_id)")
        current.update(dump(source))

    with opened(source) as sources:
        result = while_copying(sources, write)
    assert ([entry.reason for entry in result.skipped], result.undo_id) == (["changed"], None)
    assert (dump(source), no_copy_is_kept()) == (current, True)


@both
@pytest.mark.parametrize("how", ["stop", "cancel"])
def test_a_copy_that_is_ended_deletes_nothing_and_keeps_nothing(storage, how):
    source = chat(storage, "a", "a")
    original = dump(source)

    def end(preview_id):
        assert not history.list_changes(sources).changes
        if how == "cancel":
            raise KeyboardInterrupt
        deleting.stop(sources, preview_id)

    with opened(source) as sources, suppress(KeyboardInterrupt):
        assert not while_copying(sources, end).done
    assert (dump(source), no_copy_is_kept()) == (original, True)


def test_a_kill_at_any_step_leaves_the_thread_whole_or_gone(sqlite_storage, cli):
    source = chat(sqlite_storage, "a", "kept")
    original = dump(source)
    with crashing() as killed:
        for step in count():
            if not killed(step, "delete-threads", source, "--thread", "a", "--yes"):
                break
            for change in cli("changes", source, "--json").json:
                cli("undo", source, "--id", change["id"])
                cli("changes", "--forget", change["id"])
            assert dump(source) == original, step
        assert step > 10
        without, (change,) = dump(source), cli("changes", source, "--json").json
        for step in count():
            if not killed(step, "undo", source, "--id", change["id"]):
                break
            assert dump(source) in (without, original), step
    assert (step > 3, dump(source)) == (True, original)


def test_listing_the_changes_drops_a_copy_that_a_crash_left(sqlite_storage, cli):
    left_by_a_crash = {}

    def crash(_):
        left_by_a_crash.update({path: path.read_bytes() for path in undo_folder().glob("*.undo")})
        raise KeyboardInterrupt

    with opened(chat(sqlite_storage, "a", "a")) as sources, suppress(KeyboardInterrupt):
        while_copying(sources, crash)
    for path, data in left_by_a_crash.items():
        path.write_bytes(data)
    assert not no_copy_is_kept()
    assert (cli("changes", "--json").json, no_copy_is_kept()) == ([], True)


def test_a_spoiled_or_missing_page_restores_nothing(sqlite_storage):
    source, chance = chat(sqlite_storage, "a", "a", "kept"), random.Random(1)
    with opened(source) as sources:
        change = delete(sources, ChosenThreads(("a",))).undo_id
        without, whole = dump(source), undo_path(change).read_bytes()
        with UndoFile.open(change) as undo:
            pages = [frame for frame in undo.frames if frame.kind == PAGE]
        for page in pages:
            head, at = page.start - 17, page.start + chance.randrange(page.length)
            spoiled = [whole[:head] + kind + whole[head + 1 :] for kind in (b"B", b"U", b"C")]
            spoiled.append(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
            spoiled.append(whole[:head] + whole[page.start + page.length :])
            for data in spoiled:
                undo_path(change).write_bytes(data)
                with pytest.raises(InspectorError, match="damaged"):
                    history.undo(sources, change)
                assert dump(source) == without


@both
def test_memory_does_not_grow_with_the_thread(storage):
    source = chat(storage, *["a"] * 25, words=4_000)
    with opened(source) as sources:
        preview = deleting.preview(sources, ChosenThreads(("a",)))
        history.undo(sources, delete(sources, ChosenThreads(("a",))).undo_id)  # imports what it needs
        tracemalloc.start()
        try:
            assert history.undo(sources, delete(sources, ChosenThreads(("a",))).undo_id).done == 1
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert peak < preview.size / 3


def test_a_table_without_row_ids_and_an_index_on_json(sqlite_storage, cli):
    source = chat(sqlite_storage, "a", "kept", "a")
    with closing(sqlite3.connect(source)) as connection:
        (create,) = connection.execute("SELECT sql FROM sqlite_master WHERE name = 'writes'").fetchone()
        connection.executescript(
            f"ALTER TABLE writes RENAME TO old; {create} WITHOUT ROWID; INSERT INTO writes SELECT * FROM old;"
            "DROP TABLE old; CREATE INDEX listing ON checkpoints (thread_id, json_extract(metadata, '$.step'))"
        )
    original = dump(source)
    change = cli("delete-threads", source, "--thread", "a", "--yes", "--json").json["undo"]
    assert execute(source, "SELECT DISTINCT thread_id FROM writes") == [("kept",)]
    cli("undo", source, "--id", change)
    assert (dump(source), execute(source, "PRAGMA integrity_check")) == (original, [("ok",)])


@both
def test_only_a_long_lock_on_sqlite_is_warned_of(storage, cli, monkeypatch):
    source = chat(storage, "a")

    def warned(*options):
        return "5 seconds" in cli("delete-threads", source, "--thread", "a", *options).stderr

    assert (warned(), warned("--no-undo")) == (False, False)
    monkeypatch.setitem(locking.SAFE_BYTES, "erase", 100)
    assert (warned(), warned("--no-undo")) == (False, storage.kind == "sqlite")


def test_a_long_restore_beside_an_agent_needs_consent(sqlite_storage, cli, monkeypatch):
    source = chat(sqlite_storage, "a", "kept")
    original = dump(source)
    change = cli("delete-threads", source, "--thread", "a", "--yes", "--json").json["undo"]
    without = dump(source)
    monkeypatch.setitem(locking.SAFE_BYTES, "restore", 100)
    monkeypatch.setattr("inspector.cleanup.undoing.UNASKED_SECONDS", -1)

    unasked = cli("undo", source, "--id", change)
    assert (unasked.exit_code, "add --yes" in unasked.stderr, dump(source)) == (2, True, without)
    monkeypatch.setattr("inspector.cli.commands.undo.on_terminal", lambda: True)
    declined = cli("undo", source, "--id", change, input="n\n")
    assert ("5 seconds" in declined.stderr, "Go on?" in declined.stderr, dump(source)) == (True, True, without)
    for options, answer in ((["--yes"], ""), ([], "y\n")):
        assert (cli("undo", source, "--id", change, *options, input=answer).exit_code, dump(source)) == (0, original)
        change = cli("delete-threads", source, "--thread", "a", "--yes", "--json").json["undo"]


def test_a_script_deletes_and_restores_a_large_thread_that_no_agent_has_open(sqlite_storage, cli, monkeypatch):
    source = chat(sqlite_storage, "a", "kept")
    sqlite_storage.saver.conn.close()
    original = dump(source)
    monkeypatch.setattr(locking, "SAFE_BYTES", dict.fromkeys(locking.SAFE_BYTES, 100))
    monkeypatch.setattr("inspector.cleanup.undoing.UNASKED_SECONDS", -1)
    deleted = cli("delete-threads", source, "--thread", "a", "--yes", "--json").json
    assert (deleted["deleted"], dump(source) == original) == (1, False)
    assert (cli("undo", source, "--id", deleted["undo"]).exit_code, dump(source)) == (0, original)
