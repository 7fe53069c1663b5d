"""Drives the real window, with its real workers, from plain synchronous tests (fixture: `window`).

window.open(path, url)                 # sources, or a Connection
window.click("Follow")                 # a button, by its text or accessible name; or a widget
window.pick("Store", "prefs.md")       # a row of the RowList with that name, by a part of its description
window.until(lambda: ...)              # runs the event loop meanwhile
window.run(coroutine)

Each step ends by waiting until nothing is loading. A fault in a task or a worker fails the test.
"""

import asyncio
import os
import time
import warnings

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QMenu, QWidget
from shiboken6 import isValid

from inspector.model.connection import Connection
from inspector.model.faults import FaultError
from inspector.model.launch import Launch
from inspector.system.keys import own_shortcut
from inspector.ui.startup.lifetime import build_shell
from inspector.ui.widgets.rows import RowList
from inspector.worker.client import Worker

PATIENCE = int(os.environ.get("WINDOW_PATIENCE", "60"))  # seconds


class WindowDriver:
    def __init__(self, loop, launch=None):
        self.loop = loop
        self.shell = build_shell(loop, launch or Launch(Connection()), Worker())
        self.state = self.shell.state
        self.main = self.shell.window
        self.errors = []
        self._has_no_input = QApplication.platformName() == "wayland"
        self.shell.tasks.failed.connect(self.errors.append)
        self.main.show()
        self._activate()

    def _activate(self):
        """With no window manager, or on a Weston with no keyboard, nothing else gives a window the focus."""
        top = self.dialog() or self.main
        if QApplication.activeWindow() is not top and not QApplication.activePopupWidget():
            top.activateWindow()
            if self._has_no_input:
                with warnings.catch_warnings(action="ignore"):
                    QApplication.setActiveWindow(top)

    def run(self, coroutine):
        # Not `run_until_complete`: it, QTest and pytest-qt all process events while no loop counts as running,
        # which breaks whichever of the window's tasks is due.
        task = self.loop.create_task(asyncio.wait_for(coroutine, PATIENCE))
        task.add_done_callback(lambda _: self.loop.stop())
        self.loop.run_forever()
        asyncio._set_running_loop(self.loop)
        if self._has_no_input and isValid(self.main) and self.main.isVisible():
            self._activate()
        return task.result()

    def wait(self, seconds):
        self.run(asyncio.sleep(seconds))

    def settle(self):
        """Until nothing is loading, or a dialog waits for an answer."""

        async def settled():
            while True:
                await asyncio.sleep(0.03)
                if not self.shell.tasks.busy or self.dialog():
                    return

        if self._has_no_input and (popup := QApplication.activePopupWidget()):
            popup.close()
            pytest.skip("Wayland shows a menu only after real input, and a headless Weston has none.")
        self.run(settled())
        assert not [error for error in self.errors if isinstance(error, FaultError)]

    def until(self, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while not (result := condition()):
            assert time.monotonic() < deadline, f"Still not true. The window says: {self.text()}"
            self.wait(0.02)
        return result

    def until_offered(self, text):
        """Until the dialog's main button says this, and can be clicked."""
        self.until(lambda: (dialog := self.dialog()) and dialog.ok.text() == text and dialog.ok.isEnabled())

    def open(self, *sources, **options):
        given = sources[0] if sources and isinstance(sources[0], Connection) else None
        self.run(self.shell.open(given or Connection(tuple(map(str, sources)), **options)))
        self.settle()

    def dialog(self):
        return next((found for found in reversed(self.main.findChildren(QDialog)) if found.isVisible()), None)

    def find(self, name, kind=QWidget):
        """The visible widget with this accessible name or button text, in the open dialog if there is one."""
        visible = [widget for widget in (self.dialog() or self.main).findChildren(kind) if widget.isVisible()]
        for widget in visible:
            if name in (widget.accessibleName(), isinstance(widget, QAbstractButton) and widget.text()):
                return widget
        names = [w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()) for w in visible]
        raise AssertionError(f"No {name!r} among {[name for name in names if name]}")

    def text(self, within=None):
        """All visible labels."""
        labels = (within or self.main).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible() and label.text())

    def click(self, target):
        widget = self.find(target, QAbstractButton) if isinstance(target, str) else target
        assert widget.isEnabled()
        near_left = QPoint(min(8, widget.width() // 2), widget.height() // 2)
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=near_left)
        self.settle()

    def type(self, target, text):
        widget = self.find(target) if isinstance(target, str) else target
        widget.setFocus()
        QTest.keyClicks(widget, text) if text.isascii() else widget.insert(text)
        self.settle()

    def press(self, keys):
        """A key or shortcut, such as "Down" or "Ctrl+K", sent to whatever has the focus."""
        if not QApplication.activeWindow():
            self._activate()
            self.wait(0)
        QTest.keySequence(QApplication.focusWidget() or self.main, own_shortcut(keys))
        self.settle()

    def rows(self, name):
        view = self.find(name, RowList)
        return [view.describe(row) for row in view.rows]

    def rows_if_shown(self, name):
        try:
            return self.rows(name)
        except AssertionError:
            return []

    def pick(self, name, text, modifier=Qt.KeyboardModifier.NoModifier, button=Qt.MouseButton.LeftButton):
        view = self.find(name, RowList)
        numbers = [number for number, row in enumerate(self.rows(name)) if text in row]
        assert numbers, f"No {text!r} among {self.rows(name)}"
        index = view.model().index(numbers[0], 0)
        view.scrollTo(index)
        at = view.visualRect(index).center()
        QTest.mouseClick(view.viewport(), button, modifier, at)
        if button == Qt.MouseButton.RightButton and not QApplication.activePopupWidget():
            # The window system follows a right click with this, and QTest doesn't.
            asking = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, view.viewport().mapToGlobal(at))
            QApplication.sendEvent(view.viewport(), asking)
        self.settle()

    def choose(self, text):
        """The entry that starts with this text, in the open context menu or else the menu bar."""
        popup = QApplication.activePopupWidget()
        menus = [popup] if isinstance(popup, QMenu) else list(self.main.menus.values())
        actions = []
        for menu in menus:
            if menu is not popup:
                menu.aboutToShow.emit()
            actions += menu.actions()
            menus += [action.menu() for action in menu.actions() if action.menu()]
        found = [action for action in actions if action.text().startswith(text) and action.isEnabled()]
        assert found, f"No {text!r} among {[action.text() for action in actions if action.text()]}"
        found[0].trigger()
        if popup:
            popup.close()
        self.settle()

    def screenshot(self, path):
        assert (self.dialog() or self.main).grab().save(str(path))

    def close(self):
        self.main.hide()
        self.run(self.shell.close())
        self.main.deleteLater()
        self.shell.deleteLater()
        self.wait(0)
        assert not [error for error in self.errors if isinstance(error, FaultError)]
