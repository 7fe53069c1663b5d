"""Erasing for good takes a user's rows and name out of earlier undo files, and nobody else's."""

import re

import pytest

import inspector
from inspector.analysis.writes.index_file import index_path
from inspector.api.cleanup import erasing
from inspector.cleanup.undo_file import undo_path
from inspector.settings.folders import data_folder
from tests.owners.people import People
from tests.support.agents import write
from tests.support.reading import opened


def kept_bytes():
    return b"".join(path.read_bytes() for path in data_folder().rglob("*") if path.is_file())


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("storage", ["sqlite", "postgres"], indirect=True)
def test_a_deleted_thread_is_theirs_by_its_saved_metadata(storage, monkeypatch, large):
    if large:
        monkeypatch.setattr("inspector.cleanup.deleting.BYTES_PER_BATCH", 1)
    people = People(storage, annika="Hers.", bob="His.")
    people.run("annika", "hers", write("/a.md", "Her secret"), user_id="annika")
    people.run("bob", "his", write("/a.md", "His secret"), user_id="bob")
    with people.open() as memory:
        change = memory.delete_threads(["hers", "his"]).apply().undo_id
        done = memory.erase("annika").apply(erase=True)
        assert (done.scrubbed, done.unscrubbed) == ([change], [])
        assert b"Her secret" not in kept_bytes() and b"annika" not in kept_bytes()
        assert memory.undo(change).apply().done == 1
        assert [it.thread_id for it in memory.threads()] == ["his"]
    assert people.agent.files("his") == {"/a.md": b"His secret"}


@pytest.mark.parametrize("named", [(), ("ann", "bob")], ids=["nobody's", "shared"])
def test_a_deleted_thread_that_may_be_theirs_stays_and_is_reported(sqlite_storage, named):
    people = People(sqlite_storage, ann="Ann.", bob="Bob.")
    people.run("bob", "open")
    for user in named:
        people.run(user, "open", user_id=user)
    with people.open() as memory:
        change = memory.delete_threads("open").apply().undo_id
        done = memory.erase("ann").apply(erase=True)
        assert (done.scrubbed, done.unscrubbed) == ([], [change])
        assert memory.undo(change).apply().done == 1


def test_the_history_that_compacting_dropped_goes_with_its_thread(sqlite_storage, monkeypatch):
    monkeypatch.setattr("inspector.cleanup.compacting.GRACE_SECONDS", 0)
    people = People(sqlite_storage, ann="Ann.", bob="Bob.")
    people.run("ann", "hers", write("/a.md", "Her secret"))
    people.run("bob", "his", write("/a.md", "His secret"))
    with people.open() as memory:
        change = memory.compact().apply().undo_id
        done = memory.erase("ann").apply(erase=True)
        assert (done.scrubbed, done.unscrubbed, b"Her secret" in kept_bytes()) == ([change], [], False)
        assert memory.undo(change).apply().done == 1


def test_a_deleted_item_that_may_be_theirs_stays_and_is_reported(sqlite_bench):
    for name in ("users.ann", "imports.ann", "team"):
        sqlite_bench.put(name, "fact")
    with inspector.open(sqlite_bench.source) as memory:
        doubtful, _ = (memory.purge(name, everything=True).apply().undo_id for name in ("imports", "team"))
        done = memory.erase("ann").apply(erase=True)
        assert (done.scrubbed, done.unscrubbed) == ([], [doubtful])
        assert memory.undo(doubtful).apply().done == 1


def test_a_ticked_trace_leaves_the_undo_files_and_an_unticked_namespace_does_not(sqlite_bench):
    sqlite_bench.put("users.ann", "kept", "Kept text")
    sqlite_bench.put("reports", "weekly", "Then ann called")
    with inspector.open(sqlite_bench.source) as memory:
        memory.set_ttl("*", "7d").apply()
    with opened(sqlite_bench.source) as sources:
        preview = erasing.preview(sources, "ann")
        erasing.apply(sources, preview.id, [number for number, row in enumerate(preview.rows) if row.trace], True)
    assert (b"Kept text" in kept_bytes(), b"ann called" in kept_bytes()) == (True, False)


def test_their_name_leaves_the_headers_and_the_files_stay_as_old_as_they_were(sqlite_bench):
    for name in ("users.aaron", "users.bob", "users.cy"):
        sqlite_bench.put(name, "old", updated_ago=9)
        sqlite_bench.put(name, "new")
    with inspector.open(sqlite_bench.source) as memory:
        changes = [
            memory.purge(rules=["users.aaron=5d", "users.bob=5d"]).apply().undo_id,
            memory.purge("users.cy", older_than="5d").apply().undo_id,
        ]
        ages = [undo_path(change).stat().st_mtime for change in changes]
        memory.erase("aaron").apply(erase=True)
        assert b"aaron" not in kept_bytes()
        assert [undo_path(change).stat().st_mtime for change in changes] == pytest.approx(ages, abs=1e-3)
        described = {it.id: it.description for it in memory.changes().changes}
        assert list(map(described.get, changes)) == [
            "by the rules users.…=5d, users.bob=5d",
            "not updated for 5d under users.cy",
        ]
        assert [memory.undo(change).apply().done for change in changes] == [1, 1]


@pytest.mark.parametrize("label", ["annika", "user-annika", "annika_files"])
def test_their_name_leaves_a_header_however_it_is_set_off(sqlite_bench, label):
    sqlite_bench.put("users.bob", "old", updated_ago=9)
    with inspector.open(sqlite_bench.source) as memory:
        memory.purge(rules=[f"users.{label}=5d", "users.bob=5d", "users.annikas=5d"]).apply()
        memory.erase("annika").apply(erase=True)
    assert re.findall(rb"annika\w*", kept_bytes()) == [b"annikas"]


def test_a_damaged_undo_file_is_reported_and_another_databases_is_left(sqlite_bench, other):
    changes = []
    for bench in (sqlite_bench, other):
        for key in "ab":
            bench.put("users.ann", key)
        with inspector.open(bench.source) as memory:
            changes.append(memory.purge("users.ann", keys="a").apply().undo_id)
    undo_path(changes[0]).write_bytes(b"spoiled")
    theirs = undo_path(changes[1]).read_bytes()
    with inspector.open(sqlite_bench.source) as memory:
        assert memory.erase("ann").apply(erase=True).unscrubbed == changes[:1]
    assert undo_path(changes[1]).read_bytes() == theirs


def test_their_keys_leave_what_a_large_store_is_known_again_by(sqlite_bench):
    for name, count in (("users.aaron", 200), ("users.bob", 200)):
        for number in range(count):
            sqlite_bench.store.put(tuple(name.split(".")), str(number), {}, index=False)
    with inspector.open(sqlite_bench.source) as memory:
        change = memory.purge("users.bob", keys=["1", "2"]).apply().undo_id
        assert b"aaron" in kept_bytes()
        memory.purge("users.aaron", keys=["1", "2"]).apply(erase=True)
        assert kept_bytes().count(b"users.aaron") == undo_path(change).read_bytes().count(b"users.aaron")
        memory.erase("aaron").apply(erase=True)
        assert (b"aaron" in kept_bytes(), memory.undo(change).apply().done) == (False, 2)


def test_all_of_an_earlier_erasure_of_theirs_goes_with_the_traces_that_were_ticked(sqlite_bench):
    sqlite_bench.put("users.ann", "fact")
    sqlite_bench.put("reports", "weekly", "Then ann called")
    with opened(sqlite_bench.source) as sources:
        assert erasing.apply(sources, erasing.preview(sources, "ann").id, [0, 1], False).done == 2
        erasing.apply(sources, erasing.preview(sources, "ann").id, [], True)
    assert b"ann called" not in kept_bytes()


def test_a_change_that_was_partly_undone_stays_so(sqlite_bench):
    for user in ("ann", "bob", "cy"):
        sqlite_bench.put(f"users.{user}", "fact")
    with inspector.open(sqlite_bench.source) as memory:
        change = memory.purge("users", everything=True).apply().undo_id
        memory.undo(change).apply(only=[("users.bob", "fact")])
        sqlite_bench.store.delete(("users", "bob"), "fact")
        memory.erase("ann").apply(erase=True)
        memory.undo(change).apply()
    assert sqlite_bench.names() == {("users.cy", "fact")}


def test_a_ticked_thread_leaves_the_index(sqlite_storage, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("MEMORY_INSPECTOR_CACHE", str(tmp_path_factory.mktemp("cache")))
    People(sqlite_storage).run("nobody", "ann-trial")
    with opened(*sqlite_storage.sources) as sources:
        preview = erasing.preview(sources, "ann")
        assert b"ann-trial" in index_path().read_bytes()
        assert erasing.apply(sources, preview.id, [0], True).threads == 1
    assert b"ann-trial" not in index_path().read_bytes()
