"""Search, the doctor, who-can-see and the storage page, in the real window."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QComboBox

from inspector.model.address import StateAddress, StoreAddress
from inspector.model.subjects import Comparison, Entry
from inspector.ui.state import Selection
from tests.support.agents import Agent, edit, task, write

MEMORY = StoreAddress(("users", "alice", "memories"), "/drinks.md")
BOX = "Search paths and contents"


@pytest.fixture
def opened(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    agent.run(
        write("/memories/drinks.md", "# Drinks\n\nGreen tea\n"), write("/workspace/w.txt", "tea"), prompt="Drinks"
    )
    agent.run(write("/memory/<b>.md", "<img src=x> tea"), write("/a.md", "one"), thread="faulty", prompt="Faulty")
    agent.run([edit("/a.md", "one", "two"), task(write("/b.md", "b"))], thread="faulty")
    sqlite_storage.store.put(("cache",), "old", {"kind": "note"}, ttl=-1)
    window.open(*sqlite_storage.sources)
    return window


def test_search(opened):
    window = opened
    window.press("Ctrl+K")
    assert window.find(BOX).hasFocus()
    window.type(BOX, "TEA")
    window.press("Return")
    assert window.rows("Search results")[6] == "Faulty, Chat · alice · call to write_file"
    assert window.rows("Search results")[:6] == [
        "/drinks.md, Store · users.alice.memories",
        "3: Green tea",
        "/memory/<b>.md, State · Faulty",
        "1: <img src=x> tea",
        "/w.txt, Disk",
        "1: tea",
    ]
    window.pick("Search results", "Green tea")
    assert window.state.subject.value == Entry(MEMORY, 3)
    window.click("Match case")
    assert "Nothing matches" in window.text()
    window.click("Regex")
    window.type(BOX, "(")
    window.press("Return")
    assert "is not a valid pattern" in window.text()

    window.find(BOX).clear()
    window.click("Filter")
    window.find("Expiry", QComboBox).setCurrentText("Expired")
    window.settle()
    assert window.rows("Search results") == ["old, Store · expired · cache"]


def test_doctor(opened):
    window = opened
    window.press("Ctrl+3")
    assert "1 error, 2 warnings" in window.text()
    window.pick("Findings", "old copy")
    lost = window.state.subject.value
    assert isinstance(lost, Comparison) and lost.before.version.data == b"two" and lost.after.path == "/a.md"
    assert "In thread “Faulty”" in window.text() and "one after the other" in window.text()
    window.click("Dismiss for good")
    window.click("Check again")
    assert not [row for row in window.rows("Findings") if "old copy" in row]
    window.click("Show dismissed (1)")
    window.pick("Findings", "Dismissed: ")
    window.click("Bring back")
    assert "1 error" in window.text()
    window.pick("Findings", "1 item in cache")
    window.click("Clean up…")
    window.until(lambda: "expired under cache" in window.text(window.dialog()).lower())


def test_many_findings_of_a_kind_are_one_line_that_opens(window, sqlite_storage):
    for user in range(12):
        sqlite_storage.store.put((f"team{user}",), "old", {"kind": "note"}, ttl=-1)
    window.open(*sqlite_storage.sources)
    window.press("Ctrl+3")
    (heading,) = window.rows("Findings")
    assert heading.endswith("(12)")
    window.pick("Findings", heading)
    assert len(window.rows("Findings")) == 13
    for key, rows in (("Left", 1), ("Left", 1), ("Right", 13), ("Return", 1)):
        window.press(key)
        assert len(window.rows("Findings")) == rows


def test_who_can_see(opened):
    window = opened
    window.shell.show_menu(Selection(entries=(MEMORY,)), QPoint())
    window.choose("Who can see this?")
    assert "Every thread of user alice" in window.text()
    window.type("Path to follow", "/memories/<b>.md")
    window.until(lambda: "It is here instead" in window.text())
    window.click("In thread “Faulty” only, as /memory/<b>.md")
    assert window.state.subject.value == Entry(StateAddress("faulty", "/memory/<b>.md"))
    window.type("User who asks", "bob")
    window.until(lambda: "users.bob.memories" in window.text())


def test_storage(opened):
    window = opened
    window.press("Ctrl+4")
    assert window.rows("Largest in State")[0].startswith("Faulty")
    for name in ("users", "alice", "cache"):
        if name == "cache":
            window.click("Up one level in Store")
            window.click("Up one level in Store")
        window.pick("Largest in Store", name)
    assert [row.partition(":")[0] for row in window.rows("Store by kind")] == ["Expired items"]
    window.pick("Largest in Store", "old")
    assert window.state.subject.value == Entry(StoreAddress(("cache",), "old"))
