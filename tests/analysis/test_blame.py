from itertools import islice

from inspector.analysis.writes import thread_index
from inspector.api.versions import trace_entry
from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.blame import NOBODY
from inspector.model.connection import Connection
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, delete, edit, read, task, write

ALICE = ("users", "alice", "memories")
PREFS = StoreAddress(ALICE, "/prefs.md")


def history_of(storage, address):
    with open_sources(Connection(tuple(storage.sources))) as sources:
        *_, history = trace_entry(sources, address)
    return history


def test_an_edit_on_disk_that_changes_every_line_end_is_not_taken_for_an_outside_change(sqlite_storage):
    Agent(sqlite_storage).run(
        write("/workspace/a.bat", "echo one\r\necho two\r\n"), edit("/workspace/a.bat", "two", "2")
    )
    history = history_of(sqlite_storage, DiskAddress(str(sqlite_storage.workspace.resolve()), "/a.bat"))
    assert makers(history) == ["t", "t"]
    assert [it.version.data for it in history.revisions] == [b"echo one\r\necho two\r\n", b"echo one\necho 2\n"]


def makers(history):
    return [it.write.thread_id if it.write else it.kind for it in history.revisions]


def blamed(history, number=-1):
    names = makers(history)
    runs = history.revisions[number].owners
    return [None if owner == NOBODY else names[owner] for length, owner in runs for _ in range(length)]


def test_a_memory_is_traced_across_threads_and_an_outside_change_shows(storage):
    agent = Agent(storage)
    agent.run(write("/memories/prefs.md", "tea\nshort answers\nmetric\n"), thread="first")
    agent.run(write("/memories/prefs.md", "tea\nshort answers\nmetric\n"), thread="bob's", user_id="bob")
    agent.run(edit("/memories/prefs.md", "short answers", "long answers\ntables"), thread="second")
    assert blamed(history_of(storage, PREFS)) == ["first", "second", "second", "first"]

    value = storage.store.get(ALICE, "/prefs.md").value
    storage.store.put(ALICE, "/prefs.md", value | {"content": value["content"] + "planted\n"})
    agent.run(edit("/memories/prefs.md", "metric", "imperial units"), thread="third")
    history = history_of(storage, PREFS)
    assert makers(history) == ["first", "second", "outside", "third"]
    assert blamed(history) == ["first", "second", "second", "third", "outside"]
    assert blamed(history, 0) == ["first"] * 3
    assert (history.finished, history.revisions[1].counts) == (True, (2, 1))


def test_a_change_that_keeps_the_values_own_time_is_still_outside(sqlite_storage):
    agent = Agent(sqlite_storage)
    agent.run(write("/memories/prefs.md", "tea\n"), edit("/memories/prefs.md", "tea", "strong coffee"))
    value = sqlite_storage.store.get(ALICE, "/prefs.md").value
    sqlite_storage.store.put(ALICE, "/prefs.md", value | {"content": "strong coffee\nplanted\n"})
    assert blamed(history_of(sqlite_storage, PREFS)) == ["t", "outside"]


def test_the_first_answer_comes_before_any_thread_is_read(sqlite_storage):
    Agent(sqlite_storage).run(write("/memories/prefs.md", "tea\n"))
    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:
        first = next(trace_entry(sources, PREFS))
    assert (first.finished, first.threads_read, first.revisions[0].version.data) == (False, 0, b"tea\n")


def test_the_last_writer_is_named_before_any_search(storage, monkeypatch):
    agent = Agent(storage)
    agent.run(write("/memories/prefs.md", "tea\n"), thread="writer")
    for number in range(3):
        agent.run(write("/a.md", "a"), thread=f"other {number}")
    agent.run(thread="writer")
    monkeypatch.delattr(thread_index.ThreadIndex, "scan")
    with open_sources(Connection(tuple(storage.sources))) as sources:
        _, second = islice(trace_entry(sources, PREFS), 2)
    assert (second.finished, makers(second)) == (False, ["writer"])


def test_a_thread_file_lists_its_other_branches_and_its_namesakes(sqlite_storage, monkeypatch):
    agent = Agent(sqlite_storage)
    fork = agent.run(write("/a.md", "one\n"))
    agent.run(write("/a.md", "left\n"))
    agent.run(write("/a.md", "right\n"), at=fork)
    agent.run(write("/a.md", "old\n"), edit("/a.md", "old", "theirs"), thread="u", prompt="Their turn")
    agent.run(write("/memories/a.md", "not a thread file\n"), write("/sub/a.md", "deeper\n"), thread="v")
    monkeypatch.setattr(thread_index, "MOST_RELATED", 10)  # so that the database is searched
    history = history_of(sqlite_storage, StateAddress("t", "/a.md"))
    assert [it.version.data for it in history.revisions] == [b"one\n", b"right\n"]
    assert [it.after.data for it in history.other_branches] == [b"left\n"]
    assert [(it.thread_id, it.after.data) for it in history.namesakes] == [("u", b"theirs\n")]
    assert (history.finished, dict(history.titles)["u"]) == (True, "Their turn")


def test_readers(sqlite_storage):
    agent = Agent(sqlite_storage)
    for user in ("alice", "bob"):
        agent.run(write("/memories/prefs.md", "green tea\n"), thread=f"{user} writes", user_id=user)
        agent.run(read("/memories/prefs.md"), read("/memories/prefs.md"), thread=f"{user} reads", user_id=user)
        Agent(sqlite_storage, memory=["/memories/prefs.md"]).run(thread=f"{user} recalls", user_id=user)
    readers = history_of(sqlite_storage, PREFS).readers
    assert {(it.thread_id, it.how, it.times, it.certain) for it in readers} == {
        ("alice reads", "read_file", 2, True),
        ("alice recalls", "memory", 1, True),
    }


def test_a_workspace_file_that_was_there_before(sqlite_storage):
    file = sqlite_storage.workspace / "app.py"
    file.write_text("import os\nDEBUG = True\n")
    Agent(sqlite_storage).run(edit("/workspace/app.py", "DEBUG = True", "DEBUG = False"))
    address = DiskAddress(str(sqlite_storage.workspace.resolve()), "/app.py")
    assert blamed(history_of(sqlite_storage, address)) == ["outside", "t"]


def test_a_folder_delete_ends_a_memorys_history(sqlite_storage):
    calls = write("/memories/keep.md", "kept\n"), write("/memories/old/a.md", "a\n"), delete("/memories/old")
    Agent(sqlite_storage).run(*calls)
    history = history_of(sqlite_storage, StoreAddress(ALICE, "/old/a.md"))
    assert [(it.write.tool, it.version.data) for it in history.revisions] == [("write_file", b"a\n"), ("delete", None)]


def test_a_thread_file_follows_its_branch_and_passes_over_lost_writes(sqlite_storage):
    agent = Agent(sqlite_storage)
    fork = agent.run(write("/a.md", "one\ntwo\n"))
    left = agent.run([edit("/a.md", "one", "lost"), task(edit("/a.md", "two", "left"), name="writer")])
    agent.run(edit("/a.md", "one", "right"), at=fork)
    history = history_of(sqlite_storage, StateAddress("t", "/a.md", left))
    assert [(it.version.data, bool(it.write.lost)) for it in history.revisions] == [
        (b"one\ntwo\n", False),
        (b"lost\ntwo\n", True),
        (b"one\nleft\n", False),
    ]
    assert history.revisions[-1].owners == ((1, 0), (1, 2))
    assert history_of(sqlite_storage, StateAddress("t", "/a.md")).revisions[-1].version.data == b"right\ntwo\n"
