"""What is highlighted is what the keys and the menus act on."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from inspector.model.subjects import Moment, address_of
from inspector.ui.state import Selection
from inspector.ui.widgets.rows import RowList
from tests.support.agents import Agent, write

RIGHT = {"button": Qt.MouseButton.RightButton}
CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def shown(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    memories = write("/memories/a.md", "A\n"), write("/memories/b.md", "B\n")
    agent.run(write("/one.md", "1\n"), write("/two.md", "2\n"), *memories, thread="t", prompt="Trip", user_id="ann")
    agent.run(write("/one.md", "other\n"), thread="u", prompt="Party", user_id="ann")
    window.open(*sqlite_storage.sources)
    window.pick("Threads", "Trip")
    return window


def highlighted(window, name):
    view = window.find(name, RowList)
    return [view.describe(row) for row in view.selected]


def escape(window):
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
    window.settle()


def path_in_viewer(window):
    return address_of(window.state.subject.value).path


def test_a_right_clicked_memory_is_the_one_that_is_edited(shown):
    shown.pick("Store", "/a.md")
    shown.pick("Store", "/b.md", **RIGHT)
    escape(shown)
    assert highlighted(shown, "Store")[0].startswith("/b.md")
    shown.press("Ctrl+E")
    shown.until(lambda: "users.ann.memories /b.md" in shown.text(shown.dialog()))


def test_no_memory_is_edited_while_a_namespace_is_highlighted(shown):
    shown.pick("Store", "/a.md")
    shown.pick("Store", "memories")
    shown.press("Ctrl+E")
    assert shown.dialog() is None
    assert "Select one memory to edit." in shown.text()


@pytest.mark.parametrize(
    ("panel", "name", "first", "second"),
    [
        ("threads", "Threads", "Trip", "Party"),
        ("steps", "Steps", "latest", "Trip"),
        ("chat", "Conversation", "Trip", "Done."),
        ("state", "Raw state", "source", "step"),
        ("history", "Versions", "write_file", "write_file"),
    ],
)
def test_a_right_click_lends_the_highlight_to_its_menu(shown, panel, name, first, second):
    shown.pick("State", "one.md")
    shown.main.show_panel(panel)
    shown.settle()
    shown.pick(name, first)
    before = highlighted(shown, name), shown.state.moment.value
    shown.pick(name, second, **RIGHT)
    assert second in highlighted(shown, name)[0]
    escape(shown)
    assert (highlighted(shown, name), shown.state.moment.value) == before


def test_a_threads_menu_acts_on_its_row_and_the_keys_then_on_the_open_thread(shown):
    shown.pick("Threads", "Party", **RIGHT)
    shown.choose("Copy name or id")
    assert QApplication.clipboard().text() == "u"
    shown.press("Ctrl+D")
    assert "t is marked" in shown.text()


def test_the_changed_files_menu_acts_on_the_right_clicked_file(shown):
    shown.pick("Threads", "Party", **RIGHT)
    shown.choose("Compare with the open thread")
    shown.pick("Changed files", "two.md", **RIGHT)
    shown.choose("Copy path")
    assert QApplication.clipboard().text() == "/two.md"


def test_the_row_that_is_left_highlighted_is_opened(shown):
    shown.pick("Store", "/a.md")
    shown.pick("Store", "/b.md", CTRL)
    shown.pick("Store", "/a.md", CTRL)
    assert path_in_viewer(shown) == "/b.md"
    shown.press("Ctrl+Up")  # Moves the focus ring alone.
    assert (path_in_viewer(shown), len(highlighted(shown, "Store"))) == ("/b.md", 1)
    assert highlighted(shown, "Store")[0].startswith("/b.md")


def test_shift_and_an_arrow_pick_in_a_list_that_highlights_one_row(shown):
    shown.pick("Threads", "Party", **RIGHT)
    shown.choose("Compare with the open thread")
    shown.pick("Changed files", "one.md")
    shown.press("Shift+Down")
    shown.choose("Copy path")
    assert highlighted(shown, "Changed files")[0].startswith(QApplication.clipboard().text())


def test_the_selection_is_that_of_the_list_in_use(shown):
    shown.pick("State", "one.md")
    shown.pick("Threads", "Trip")  # Highlighted already, so the list's own selection doesn't change.
    assert shown.state.selection.value == Selection(threads=("t",))
    shown.main.show_panel("steps")
    shown.settle()
    shown.pick("Steps", "/two.md")  # The pane is read again, and keeps its highlight.
    (row,) = shown.find("Steps", RowList).selected
    assert shown.state.selection.value == Selection(checkpoints=(Moment("t", row.step.checkpoint_id),))
    shown.click("Clean up")
    shown.until(lambda: "These act on" in shown.text())
    assert shown.state.selection.value == Selection()
    shown.pick("Namespaces", "users")
    assert shown.state.selection.value == Selection(namespaces=(("users",),))
