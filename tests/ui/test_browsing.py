"""Open, browse and compare, by mouse and keyboard."""

import os
import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import SourceError
from inspector.model.secrets import MASK
from inspector.model.subjects import Comparison, Entry, Moment, TreeComparison
from inspector.ui.panes.places import StorePane
from inspector.ui.preferences import save_layout
from inspector.ui.theme import theme
from inspector.ui.widgets.rows import RowList
from tests.support.agents import Agent, Context, config, edit, read, task, write
from tests.support.corpus import fingerprint
from tests.support.reading import execute
from tests.support.systems import posix_only
from tests.support.window import WindowDriver

CTRL = Qt.KeyboardModifier.ControlModifier


def names(window, pane):
    return [row.split(",")[0] for row in window.rows(pane)]


def test_three_places_side_by_side_and_nothing_changes(window, storage):
    agent = Agent(storage)
    agent.run(write("/old.md", "old"), thread="older", prompt="An older request")
    agent.run(
        write("/notes/a.md", "one\n"),
        edit("/notes/a.md", "one", "two"),
        write("/large_tool_results/big", "x"),
        write("/memories/prefs.md", "two\nthree\n"),
        write("/workspace/out/report.md", "report"),
        prompt="Write the report",
    )
    before = fingerprint(storage.sources)
    window.open(*storage.sources)

    assert window.rows("Threads") == ["Write the report t", "An older request older"]
    assert names(window, "State") == ["notes", "a.md", "MOVED OUT OF THE CONTEXT", "large_tool_results"]
    assert names(window, "Store") == ["users", "alice", "memories", "/prefs.md"]
    assert names(window, "Disk") == ["out", "report.md"]

    file, memory = StateAddress("t", "/notes/a.md"), StoreAddress(("users", "alice", "memories"), "/prefs.md")
    window.pick("State", "a.md")
    assert window.state.subject.value == Entry(file)
    window.press("Ctrl+D")
    window.pick("Store", "/prefs.md")
    window.press("Ctrl+D")
    assert window.state.subject.value == Comparison(file, memory)
    assert "+1" in window.text()

    window.pick("Threads", "older")
    assert names(window, "State") == ["old.md"]
    window.pick("Threads", "Write the report", CTRL)
    assert window.state.subject.value == TreeComparison(Moment("older"), Moment("t"))
    window.press("Alt+Left")
    window.press("Alt+Left")
    assert (window.state.thread_id.value, window.state.subject.value) == ("t", Comparison(file, memory))

    window.type("Filter threads", "OLDER req")
    window.until(lambda: window.rows("Threads") == ["An older request older"])
    assert fingerprint(storage.sources) == before


def test_steps_move_the_files_the_conversation_and_the_state(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    first = agent.run(write("/a.md", "a"), write("/.env", "KEY=hunter2"), read("/.env"), prompt="Begin")
    agent.run(write("/abandoned.md", "x"), prompt="Use ghp_" + "made1Up2" * 5)
    agent.model.teach("Another way", [task(write("/b.md", "b"), name="researcher")])
    keyed = config("t", first, api_key="sk-made-up")
    agent.graph.invoke({"messages": [("user", "Another way")]}, keyed, context=Context("alice"))
    window.open(sqlite_storage.checkpoints_source)
    assert [window.find(f"Unfold {it}").reason for it in ("Store", "Disk")] == ["No Store", "No folder is open"]
    assert names(window, "State") == [".env", "a.md", "b.md"]

    window.press("Alt+4")
    assert f"api_key: {MASK}" in window.rows("Raw state")
    window.press("Alt+3")
    assert f"Result: {MASK}" in window.rows("Conversation")
    window.click(window.main.rail_buttons["threads"])
    window.press("Ctrl+Shift+E")
    assert any("hunter2" in row for row in window.rows("Conversation"))

    window.press("Alt+2")
    steps = window.rows("Steps")
    assert sum("latest" in step for step in steps) == sum("other branch" in step for step in steps) == 1
    window.pick("Steps", "other branch")
    window.press("Ctrl+Shift+E")
    window.press("Alt+3")
    assert f"User: Use {MASK}" in window.rows("Conversation")
    window.press("Alt+2")
    assert not any("ghp_" in step for step in window.rows("Steps"))
    assert names(window, "State") == [".env", "a.md", "abandoned.md"]
    window.pick("Steps", "write_file /b.md, researcher")
    assert "b.md, 1 B, added" in window.rows("State")
    window.pick("Steps", "write_file /a.md")
    assert names(window, "State") == ["a.md"]
    window.press("Alt+3")
    assert window.rows("Conversation") == ["User: Begin", "Call: write_file /a.md", "Result: Updated file /a.md"]
    window.click("Now")
    assert names(window, "State") == [".env", "a.md", "b.md"]


def test_waiting_and_failed_steps_say_so(window, corpus):
    case = corpus("crash-pending")
    window.open(*case.sources)
    window.pick("Threads", "crashed")
    window.press("Alt+2")
    assert "next step failed" in window.rows("Steps")[1]
    assert "from an unfinished step" in window.text()

    window.open(*corpus("hitl").sources)
    waiting = set()
    for thread in window.rows("Threads"):
        window.pick("Threads", thread)
        waiting.add("waiting" in window.rows("Steps")[1])
    assert waiting == {True, False}


def test_store_pages_lifetimes_and_the_keyboard(window, sqlite_storage):
    store = sqlite_storage.store
    store.put(("a",), "forever", {"content": "x"})
    store.put(("a",), "gone", {"content": "x"}, ttl=-5)
    store.put(("a",), "soon", {"plain": 1}, ttl=90)
    for number in range(620):
        store.put(("many",), f"/{number:04}.md", {"content": "x"})
    window.open(sqlite_storage.store_source)
    assert "No checkpointer" in window.text()
    folder, forever, gone, soon, _ = window.rows("Store")
    assert folder == "a, 3 entries, 1 expired"
    assert "no TTL" in forever and "expired" in gone and "expires" in soon

    window.press("F6")
    for key in ("End", "Right"):
        window.press(key)
    assert window.rows("Store")[-1] == "Show next 120 of 120"
    far = StoreAddress(("many",), "/0610.md")
    window.shell.go(subject=Entry(far))
    window.settle()
    assert window.find("Store", RowList).current.id == far
    window.pick("Store", "Show next")
    assert len(window.rows("Store")) == 625
    for key in ("End", "Left", "Left"):
        window.press(key)
    assert len(window.rows("Store")) == 5


def test_unreadable_is_never_shown_as_empty(window, sqlite_storage, corpus, monkeypatch, tmp_path):
    Agent(sqlite_storage).run(write("/a.md", "a"))
    with closing(sqlite3.connect(sqlite_storage.checkpoints_source)) as database, database:
        database.execute("UPDATE writes SET type = 'pickle' WHERE channel = 'files'")
    window.open(sqlite_storage.checkpoints_source)
    assert "pickled" in window.text() and "No files" not in window.text()
    window.click("Show the stored bytes")
    assert b"/a.md" in window.state.subject.value.side.version.data

    with pytest.raises(SourceError, match="no file or folder"):
        window.open(tmp_path / "mistyped.sqlite")
    window.press("F5")
    assert len(window.rows("Threads")) == 1

    case = corpus("encrypted")
    monkeypatch.delenv("LANGGRAPH_AES_KEY")
    window.open(*case.sources, aes_key="0123456789abcdef")
    window.until(lambda: "LANGGRAPH_AES_KEY" in window.text())
    assert "No files" not in window.text()


@posix_only("files with markup in their names")
def test_several_workspaces_and_links(window, tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "<b>x.txt").write_text(name)
    (tmp_path / "one" / "out").symlink_to(tmp_path)
    window.open(tmp_path / "one", tmp_path / "two")
    assert names(window, "Disk") == ["one", "<b>x.txt", "out", "two", "<b>x.txt"]
    window.pick("Disk", "<b>")
    assert window.state.subject.value == Entry(DiskAddress(str(tmp_path / "one"), "/<b>x.txt"))


def test_layout_and_theme_are_remembered(window, qt_loop, tmp_path):
    window.open(tmp_path)
    window.main.findChild(QSplitter, "panes").setSizes([200, 450, 200])
    window.choose("Dark")
    save_layout(window.main, theme.chosen)
    theme.choose("light")
    again = WindowDriver(qt_loop)
    try:
        again.main.resize(window.main.size())  # The offscreen "screen" is smaller than the window was.
        again.open(tmp_path)
        left, middle, _ = again.main.findChild(QSplitter, "panes").sizes()
        assert middle > left
        assert theme.scheme == "dark"
    finally:
        again.close()


def test_a_huge_store_is_counted_by_the_worker_for_long_jobs(window, sqlite_storage):
    sqlite_storage.store.put(("users", "a"), "k", {})
    pane = window.main.findChild(StorePane)
    for rowid, worker in ((1, window.shell.clicks), (10**6, window.shell.jobs)):
        execute(sqlite_storage.store_source, f"UPDATE store SET rowid = {rowid}")
        window.open(sqlite_storage.store_source)
        assert window.run(pane.reader()) is worker
        assert [row.split(",")[0] for row in window.rows("Store")] == ["users", "a", "k"]


def test_threads_are_filtered_in_the_chosen_order(window, sqlite_storage):
    for thread in ("beta-1", "alpha", "beta-2"):
        Agent(sqlite_storage).run(write("/a.md", "a"), thread=thread)
    window.open(*sqlite_storage.sources)
    window.type("Filter threads", "BETA")
    window.until(lambda: [row.split()[-1] for row in window.rows("Threads")] == ["beta-2", "beta-1"])
    window.choose("Oldest first")
    window.until(lambda: [row.split()[-1] for row in window.rows("Threads")] == ["beta-1", "beta-2"])
    window.type("Filter threads", "x")
    window.until(lambda: "No thread matches" in window.text())


@posix_only("way to move a file that the agent has open")
def test_the_status_line_tells_of_a_failed_read_until_one_works(window, sqlite_storage, tmp_path):
    window.open(sqlite_storage.store_source)
    for source, target, said in (
        (sqlite_storage.store_source, tmp_path / "away", "The last read failed"),
        (tmp_path / "away", sqlite_storage.store_source, "Ready"),
    ):
        os.rename(source, target)
        window.press("F5")
        window.until(lambda said=said: said in window.text().splitlines(), 10)
