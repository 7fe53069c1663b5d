"""The Memories page and its previews, driven as a user would."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

from inspector.ui.memories import page as memories_page
from inspector.ui.widgets.rows import RowList
from tests.cleanup.stores import dump
from tests.support.reading import execute
from tests.support.records import Project, call, put

USERS = {"ann": "acme", "bob": "acme", "eve": "globex"}
FACTS = {"Pays late": ("billing", 0.1), "Pays in EUR": ("billing", 0.8), "Likes dark mode": ("product", 0.2)}


@pytest.fixture
def desk(window, sqlite_storage):
    """Two tenants' facts and episodes, open on the Memories page."""
    sqlite_storage.store.conn.execute("PRAGMA synchronous = OFF")
    for user, org in USERS.items():
        for number, (text, (category, confidence)) in enumerate(FACTS.items()):
            value = {"kind": "Fact", "content": {"text": f"{text} ({user})", "category": category}}
            value["content"]["confidence"] = confidence
            sqlite_storage.store.put(("orgs", org, "users", user, "semantic"), f"fact-{number}", value)
        sqlite_storage.store.put(("orgs", org, "users", user, "episodic"), "call", {"text": f"Called ({user})"}, ttl=60)
    window.main.resize(1280, 720)
    window.open(sqlite_storage.store_source)
    window.click("Memories")
    return sqlite_storage


def listed(window):
    return [row.preview for row in window.find("Memories", RowList).rows]


def until_listed(window, *previews):
    window.until(lambda: listed(window) == [*previews])
    window.settle()


def click_heading(window, title):
    headings = window.find("Column headings")
    cell = next(cell for column, cell in headings.places() if column.title == title)
    QTest.mouseClick(headings, Qt.MouseButton.LeftButton, pos=cell.center())
    window.settle()


def click_tick_box(window, name, number):
    rows = window.find(name, RowList)
    QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, rows.rowViewportPosition(number) + 9))
    window.settle()


def test_find_the_conversation_that_stored_a_wrong_fact_and_correct_it(window, sqlite_storage, monkeypatch):
    def remember(text: str) -> str:
        """Keep a fact."""
        put("facts", key := project.new_key(), {"text": text})
        return f"Saved {key}"

    project = Project(sqlite_storage, monkeypatch, exact=True)
    graph = project.graph(remember)
    project.turn(graph, "wrong", "ann", call("remember", text="Is on the Free plan"), prompt="My colleague is new")
    project.turn(graph, "right", "bob", call("remember", text="Owns the webhooks"))
    project.open().close()
    window.open(*sqlite_storage.sources)

    window.click("Memories")
    window.type("Filter memories", "free plan")
    until_listed(window, "Is on the Free plan")
    window.until(lambda: "remember" in window.text())
    window.click("Open the conversation")
    assert (window.main.shown_page, window.state.thread_id.value) == (None, "wrong")
    assert any("My colleague is new" in row for row in window.rows("Conversation"))
    assert "differs from what the Store holds" not in window.text()

    window.press("Alt+Left")
    window.click("Edit…")
    window.until_offered("Review…")
    editor = next(it for it in window.dialog().findChildren(QPlainTextEdit) if it.isVisible())
    editor.setPlainText(editor.toPlainText().replace("Free", "Enterprise"))
    window.click("Review…")
    window.until_offered("Save")
    window.click("Save")
    window.until(lambda: not window.dialog())
    assert [it.value for it in sqlite_storage.store.search(("facts", "ann"))] == [{"text": "Is on the Enterprise plan"}]
    window.find("Filter memories").setText("enterprise")
    window.until(lambda: "this inspector" in window.text())


def test_give_one_tenants_episodes_a_ttl_and_undo_it(window, desk):
    before = dump(desk.store_source)
    window.pick("Namespace tree", "orgs.acme.users.*:")
    window.pick("Namespace tree", "orgs.acme.users.*.episodic")
    until_listed(window, "Called (ann)", "Called (bob)")
    window.click("Select all")
    window.click("Set TTL…")
    window.click("30d")
    window.until_offered("Set the TTL of 2 items")
    window.click("Set the TTL of 2 items")
    window.until(lambda: not window.dialog())
    expiries = execute(desk.store_source, "SELECT prefix, expires_at FROM store WHERE expires_at IS NOT NULL")
    later = datetime.now(UTC) + timedelta(days=29)
    assert {it.split(".")[3]: datetime.fromisoformat(at) > later for it, at in expiries} == {
        "ann": True,
        "bob": True,
        "eve": False,
    }
    window.until(lambda: all(row.expires_at > later for row in window.find("Memories", RowList).rows))

    window.click("Undo…")
    window.until_offered("Undo")
    window.click("Undo")
    window.until(lambda: not window.dialog())
    assert dump(desk.store_source) == before


def test_list_doubtful_billing_facts_across_users_then_sort_page_and_export(window, desk, tmp_path, monkeypatch):
    window.type("Filter memories", "category=billing confidence<0.3")
    until_listed(window, "Pays late (ann)", "Pays late (bob)", "Pays late (eve)")
    window.until(lambda: "category billing, confidence 0.1, Owner eve" in window.rows("Memories")[2])
    assert "3 items" in window.text()

    click_tick_box(window, "Memories", 0)
    window.click("Select all")
    click_tick_box(window, "Memories", 1)
    window.click("Export…")
    window.click("JSON Lines")
    window.find("Destination").setText(str(tmp_path / "facts.jsonl"))
    window.click("Export")
    window.until(lambda: not window.dialog())
    lines = map(json.loads, (tmp_path / "facts.jsonl").read_text().splitlines())
    assert [line["value"]["content"]["text"] for line in lines] == ["Pays late (ann)", "Pays late (eve)"]

    window.find("Filter memories").setText("confidence<")
    window.until(lambda: "confidence< needs a value" in window.text())
    monkeypatch.setattr(memories_page, "_LIMITS", (2, 4))
    window.find("Filter memories").setText("")
    window.type("Namespace pattern", "orgs.acme.users.*.semantic")
    window.until(lambda: "1 to 4 of 6" in window.text())
    click_heading(window, "confidence")
    until_listed(window, "Pays late (ann)", "Pays late (bob)", "Likes dark mode (ann)", "Likes dark mode (bob)")
    window.click("Next")
    until_listed(window, "Pays in EUR (ann)", "Pays in EUR (bob)")


def test_delete_by_keyboard_with_eyes_open_and_bring_one_back(window, desk):
    ann = ("orgs", "acme", "users", "ann", "semantic")
    window.type("Namespace pattern", ".".join(ann))
    window.press("Return")
    until_listed(window, "Pays late (ann)", "Pays in EUR (ann)", "Likes dark mode (ann)")
    window.press("Down")
    assert "fact-1" in window.text()
    window.press("Backspace")
    window.until(lambda: len(listed(window)) == 4)
    assert not window.dialog()
    window.press("Ctrl+A")
    window.press("Delete")
    window.until_offered("Delete 4 items")

    window.pick("Preview", "Pays in EUR")
    window.until(lambda: "0.8" in " ".join(window.rows("Record")))
    assert window.dialog().ok.text() == "Delete 4 items"
    window.type("Filter the preview", "episodic")
    window.until(lambda: len(window.rows("Preview")) == 1)
    assert "The filter hides 3 of the ticked." in window.text()
    click_tick_box(window, "Preview", 0)
    window.click("Delete 3 items")
    window.until(lambda: "Deleted 3 items." in window.text(window.dialog()))
    assert not desk.store.search(ann)

    window.click("Undo…")
    window.until_offered("Undo")
    window.type("Filter the preview", "pays")
    window.until(lambda: len(window.rows("What comes back")) == 2)
    window.click("Untick all")
    click_tick_box(window, "What comes back", 0)
    window.click("Undo for 2 items")
    window.until(lambda: not window.dialog())
    until_listed(window, "Called (ann)", "Pays late (ann)", "Likes dark mode (ann)")
