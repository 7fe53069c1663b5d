"""The People and Activity pages, and the everyday jobs that start there."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from inspector.api import people
from inspector.ui.widgets.rows import RowList
from tests.owners.people import save
from tests.support.support_desk import SECRET, support_desk, turn

KNOWS, RELATED, LOG = "What the agent knows", "Threads, findings and sharing", "Activity log"


@pytest.fixture
def desk(window, sqlite_storage):
    made = support_desk(sqlite_storage)
    window.main.resize(1280, 720)
    window.open(*sqlite_storage.sources)
    return made


def first_parts(window, name):
    return [row.split(" · ")[0] for row in window.rows(name)]


def logged(window):
    return [line.entry.text for line in window.find(LOG, RowList).rows if line.entry]


def choose(window, name, text):
    box = window.find(name)
    box.setFocus()
    QTest.keyClick(box, Qt.Key.Key_Home)
    for _ in range(box.findText(text)):
        QTest.keyClick(box, Qt.Key.Key_Down)
    window.settle()


def test_read_everything_that_the_agent_knows_about_one_user(window, desk):
    for number in range(people._FEW_OF_A_KIND):
        desk.storage.store.put(("users", "ann", "notes"), f"note-{number}", {"text": f"Note {number}"})
    desk.storage.store.put(("users", "ann", "notes"), "more", {"text": "One more note"})
    window.click("People")
    assert set(first_parts(window, "Users")) == {"ann", "bob", "cy"}
    assert "Under no one user: 1 memory" in window.text()
    window.pick("Users", "ann · 1 thread · 8 memories")
    assert first_parts(window, KNOWS)[:5] == [
        "files",
        "/AGENTS.md  Ann.",
        "facts",
        "Drinks green tea daily",
        "Used to live in Oslo",
    ]
    window.pick(KNOWS, "Show 1 more")
    assert sum("ote" in row for row in first_parts(window, KNOWS)[6:]) == 5
    window.pick(KNOWS, "green tea")
    assert any("Drinks green tea daily" in row for row in window.rows("Record"))
    assert [row for row in window.rows(RELATED) if "team" in row] == ["team · Loaded; shared with bob"]

    def leads_to(name, arrived):
        window.click(name) if name in tiles else window.pick(RELATED, name)
        window.until(arrived)
        window.press("Alt+Left")
        assert window.main.shown_page == "people"

    tiles = [tile.accessibleName() for tile in window.main.panels["people"].content.profile.tiles.values()]
    leads_to("Read all their memories", lambda: len(window.rows("Memories")) == 8)
    leads_to("Show their threads", lambda: (len(window.rows("Threads")), window.state.thread_id.value) == (1, "ann-1"))
    leads_to(
        "Show their activity",
        lambda: "Drinks green tea daily" in logged(window) and "Goes by Robert." not in logged(window),
    )
    leads_to("Show what takes the space", lambda: "users › ann" in window.text())
    leads_to("Show what the doctor found", lambda: "THE FIX" in window.text() and "users.ann.facts" in window.text())
    leads_to("I drink", lambda: "User: I drink <b>green</b> tea" in window.rows("Conversation"))
    leads_to("team", lambda: len(window.rows("Memories")) == 1)

    window.press("Ctrl+7")
    window.press("Ctrl+F")
    QTest.keyClicks(window.main.focusWidget(), "CY")
    window.until(lambda: "Came from the CRM" in first_parts(window, KNOWS))
    assert first_parts(window, "Users") == ["cy"]


def test_see_what_was_learned_in_the_last_day(window, desk):
    window.click("Activity")
    assert len(logged(window)) == 8 and SECRET not in str(window.rows(LOG))
    assert "Failed" in window.rows(LOG)[1]
    window.click("Learned in the last day")
    assert logged(window)[:2] == ["Goes by Robert.", "Drinks green tea daily"]
    assert set(logged(window)[2:]) == {"Came from the CRM", "Ann.", "Be kind."}
    assert "Goes by Robert." in window.main.panels["activity"].content.details.pages.diff.diff.new.characters

    window.pick(LOG, "green tea")
    assert "I drink <b>green</b> tea" in window.text()
    window.press("Return")
    assert (window.main.shown_page, window.state.thread_id.value) == (None, "ann-1")
    chat = window.find("Conversation", RowList)
    assert chat.describe(chat.selected[0]).startswith("Call: save")
    assert any(row.endswith("Drinks green tea daily") for row in window.rows("Store"))
    window.press("Alt+Left")

    window.click("Clear the filter")
    for name, text, wanted in (("User", "bob", 2), ("Tool", "save", 0), ("User", "ann", 1), ("Place", "Disk", 0)):
        choose(window, name, text)
        assert len(logged(window)) == wanted if wanted else "Nothing matches" in window.text()
    window.click("Show all activity")
    choose(window, "Time", "Between…")
    window.type("To", "soon")
    window.until(lambda: "'soon' is not a time" in window.text())
    window.find("To").setText("2021-01-01")
    window.until(lambda: "1 change" in window.text() and logged(window) == ["Used to live in Oslo"])

    window.press("Ctrl+9")
    window.pick(LOG, "Robert")
    window.click("Follow")
    turn(desk, "ann", "More", save("Has a dog called Rex"))
    window.until(lambda: window.rows(LOG)[1].startswith("Has a dog called Rex · save"))
    assert window.find(LOG, RowList).selected[0].entry.text == "Goes by Robert."


def test_find_the_threads_where_a_user_said_a_phrase(window, desk):
    window.press("Ctrl+K")
    QTest.keyClicks(window.main.focusWidget(), "me robert")
    window.press("Return")
    assert window.rows("Search results") == ["Call me Robert, Chat · bob · user's message", "1: Call me Robert"]
    window.pick("Search results", "1: Call me Robert")
    assert window.state.thread_id.value == "bob-1"
    window.until(lambda: "inferred" in window.text())
    window.click("bob")
    assert window.main.shown_page == "people" and window.find("Users", RowList).selected[0].user == "bob"
