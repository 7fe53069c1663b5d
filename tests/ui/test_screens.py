"""What must hold on every screen: nothing is cut, the keyboard reaches everything, and nothing stale is shown."""

import re
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QFontMetrics, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from inspector.api.projects import find_project
from inspector.model.address import StoreAddress
from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.model.subjects import Entry, Moment
from inspector.ui.connect.flows import Flows
from inspector.ui.connect.trial_worker import trial_worker
from inspector.ui.language import ENGLISH, choose_language, install_language
from inspector.ui.theme import font
from inspector.ui.widgets.labels import ElidedLabel, shortened
from inspector.ui.widgets.rows import RowList
from tests.support import systems
from tests.support.agents import Agent, edit, write
from tests.support.window import WindowDriver

MEMORY = StoreAddress(("users", "alice", "memories"), "/偏好.md")
CONTROLS = QAbstractButton | QAbstractItemView | QComboBox | QLineEdit | QPlainTextEdit
DIALOG_KEYS = ("Ctrl+O", "Ctrl+E", "F1", "Ctrl+/")


@pytest.fixture
def sources(sqlite_storage):
    agent = Agent(sqlite_storage)
    agent.run(write("/other.md", "other"), thread="older", prompt="Another thread")
    calls = write("/笔记.md", "一"), write("/memories/偏好.md", "短"), edit("/memories/偏好.md", "短", "长")
    agent.run(*calls, write("/workspace/报告.md", "二"), thread="newer", prompt="记住我的偏好")
    return tuple(sqlite_storage.sources)


@pytest.fixture(params=[ENGLISH, "zh_CN"])
def small_window(request, qt_loop, qtbot):
    choose_language(request.param)
    window = WindowDriver(qt_loop)
    window.main.resize(1280, 700)  # what a title bar leaves of 720
    yield window
    window.close()
    choose_language(ENGLISH)
    install_language()


@contextmanager
def held(worker):
    systems.suspend(worker.pid)
    try:
        yield
    finally:
        systems.resume(worker.pid)


def shown(parent, kind=QWidget):
    """Without the parts of Qt's own widgets."""
    return [
        widget
        for widget in parent.findChildren(QWidget)
        if isinstance(widget, kind) and widget.isVisible()
        if not isinstance(widget.parent(), QLineEdit | QAbstractItemView) and not widget.objectName().startswith("qt_")
    ]


def name_of(control):
    return control.accessibleName() or (control.text() if isinstance(control, QAbstractButton) else "")


def is_cut(widget):
    if isinstance(widget, ElidedLabel) or not widget.text():
        return False
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    return widget.sizeHint().width() > widget.width()


def reached_by_tab(top):
    """Tab stops at one button of a group, and the arrow keys go on from there."""
    reached = []
    while (focused := QApplication.focusWidget()) not in reached[1:]:
        reached.append(focused)
        QTest.keyClick(focused or top, Qt.Key.Key_Tab)
    groups = (widget.group() for widget in reached if isinstance(widget, QAbstractButton))
    return {*reached, *(button for group in groups if group for button in group.buttons())}


def faults_of(window):
    window.settle()
    top = window.dialog() or window.main
    top.activateWindow()
    window.wait(0.01)
    controls, reached = shown(top, CONTROLS), reached_by_tab(top)
    return [
        *(f"cut: {widget.text()}" for widget in shown(top, QLabel | QAbstractButton) if is_cut(widget)),
        *(f"unnamed: {control}" for control in controls if not name_of(control)),
        *(f"no Tab stop: {name_of(it)}" for it in controls if it.isEnabled() and it not in reached),
        *([f"too large: {top.size()}"] if top.width() > 1280 or top.height() > 700 else []),
    ]


def menu_actions(window):
    menus, actions = list(window.main.menus.values()), []
    for menu in menus:
        actions += menu.actions()
        menus += [action.menu() for action in menu.actions() if action.menu()]
    return actions


def trigger(window, keys):
    next(action for action in menu_actions(window) if action.shortcut() == QKeySequence(keys)).trigger()


def test_every_screen_fits_a_small_display_and_the_keyboard(small_window, sources):
    window = small_window
    faults = {"start": faults_of(window)}
    window.open(*sources)
    window.shell.go(subject=Entry(MEMORY))
    for name in window.main.panels:
        window.main.show_panel("threads")
        window.main.show_panel(name)
        faults[name] = faults_of(window)
    window.main.show_panel("threads")
    for keys in ("Ctrl+Shift+2", "Ctrl+Shift+4", "Ctrl+Shift+5", *DIALOG_KEYS, "Ctrl+]"):
        trigger(window, keys)
        if keys in DIALOG_KEYS:
            window.until(lambda: window.dialog() and not window.shell.tasks.busy)
        faults[keys] = faults_of(window)
        if dialog := window.dialog():
            dialog.reject()
    assert {screen: found for screen, found in faults.items() if found} == {}


def test_each_shortcut_is_in_a_menu_once_and_the_manual_names_no_other(window):
    in_menus = [action.shortcut().toString() for action in menu_actions(window) if not action.shortcut().isEmpty()]
    mnemonics = [QKeySequence.mnemonic(menu.title()).toString() for menu in window.main.menus.values()]
    assert [keys for keys, count in Counter(in_menus + mnemonics).items() if count > 1] == []
    assert {action.shortcut().toString() for action in window.main.findChildren(QAction)} - {""} == set(in_menus)
    manual = (
        (Path(__file__).parents[2] / "docs/reference/window.md")
        .read_text("utf-8")
        .replace("←", "Left")
        .replace("→", "Right")
    )
    assert set(re.findall(r"(?:Ctrl|Alt)\+(?:Shift\+)?(?:\w+|[./])|\bF\d\b", manual)) <= set(in_menus)

    window.choose("Keyboard shortcuts")
    assert set(in_menus) <= set(window.text(window.until(window.dialog)).split("\n"))


def test_entries_have_context_menus(window, sources):
    window.open(*sources)
    offered = {}
    for panel, rows, text in (
        ("threads", "Threads", "记住"),
        ("threads", "State", "笔记"),
        ("threads", "Disk", "报告"),
        ("threads", "Store", "偏好"),
        ("steps", "Steps", "笔记"),
        ("state", "Raw state", "metadata"),
        ("storage", "Largest in Store", "users"),
        ("chat", "Conversation", "记住"),
    ):
        window.main.show_panel(panel)
        window.settle()
        window.pick(rows, text, button=Qt.MouseButton.RightButton)
        view = window.find(rows, RowList)
        if not QApplication.activePopupWidget():
            QApplication.sendEvent(view, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, view.pos(), view.pos()))
        offered[rows] = bool(menu := QApplication.activePopupWidget())
        if menu and panel != "chat":
            menu.close()
    assert [rows for rows, has_menu in offered.items() if not has_menu] == []
    window.choose("Copy the message")
    assert QApplication.clipboard().text().startswith("记住我的偏好")


def test_back_and_forward_cross_threads_and_pages(window, sources):
    def where():
        subject = window.state.subject.value
        return window.main.panels["storage"].isVisible(), window.state.thread_id.value, subject and subject.side.path

    window.open(*sources)
    trail = [where()]
    window.pick("Threads", "Another thread")
    window.click("Clean up")
    window.click("Storage")
    trail.append(where())
    window.pick("Largest in Disk", "报告.md")
    trail.append(where())
    assert trail == [(False, "newer", None), (True, "older", None), (False, "older", "/报告.md")]
    for keys, places in (("Alt+Left", trail[1::-1]), ("Alt+Right", trail[1:])):
        for place in places:
            window.press(keys)
            assert where() == place


def test_a_slow_source_never_shows_the_last_answer_in_its_place(window, sources):
    window.open(*sources)
    for tab, thread_id in (("steps", "older"), ("chat", "newer"), ("state", "older")):
        panel = window.main.show_panel(tab)
        window.until(panel.list.isVisible)
        with held(window.shell.clicks):
            window.shell.go(Moment(thread_id))
            window.until(lambda panel=panel: window.text(panel) == "Loading…", 10)
        window.until(panel.list.isVisible)

    storage = window.main.show_panel("storage")
    window.until(lambda: " KB" in window.text(storage))
    with held(window.shell.jobs):
        window.run(window.shell.open(Connection(sources[:1])))
        assert " KB" not in window.text(storage)


@pytest.mark.parametrize("entry", ["Edit this memory", "Delete all expired"])
def test_a_dialog_can_be_closed_while_it_loads(window, sources, entry):
    window.open(*sources)
    window.shell.go(subject=Entry(MEMORY))
    window.shell.jobs.start()
    with held(window.shell.clicks), held(window.shell.jobs):
        window.choose(entry)
        window.dialog().reject()
        window.wait(0.1)
    window.settle()
    assert (window.dialog(), window.errors) == (None, [])


def test_an_opening_that_hangs_can_be_cancelled(window, sources):
    window.open(sources[0])
    with held(window.shell.clicks):
        window.shell.findChild(Flows).open(Connection(sources[1:2]))
        window.until(lambda: "Opening" in window.text())
        window.find("Cancel").click()
    window.shell.refresh()
    window.settle()
    assert (window.state.opened.value.store, len(window.rows("Threads"))) == (None, 2)
    assert "Opening" not in window.text()


@pytest.mark.parametrize("small_window", ["zh_CN"], indirect=True)
def test_the_open_dialogs_own_worker_speaks_the_language(small_window, tmp_path):
    async def look():
        async with trial_worker(small_window.shell) as worker:
            await worker.call(find_project, str(tmp_path / "missing"))

    with pytest.raises(InspectorError, match=r"[\u4e00-\u9fff]"):
        small_window.run(look())


@pytest.mark.parametrize(
    ("text", "middle", "wanted"),
    [("/memories/users/notes.md", True, "…/notes.md"), ("142 B · users.alice.memories · now", False, "142 B …")],
)
def test_a_label_gives_up_whole_parts_first(qapp, text, middle, wanted):
    metrics = QFontMetrics(font())
    assert shortened(text, metrics, metrics.horizontalAdvance(wanted) + 5, middle=middle) == wanted
    assert shortened(text, metrics, metrics.horizontalAdvance(text), middle=middle) == text
