"""What the History tab and the Blame mode share: following the feed while they are seen."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QPoint
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from inspector.model.blame import History
from inspector.ui.history.feed import Feed
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.widgets.layout import column
from inspector.ui.widgets.notices import Placeholder


class HistoryView(QFrame):
    def __init__(self, shell: Shell, feed: Feed, content: QWidget) -> None:
        super().__init__()
        self.shell = shell
        self.feed = feed
        self.frame = Placeholder(content)
        self.setLayout(column(self.frame))
        feed.watchers.append(self)
        feed.changed.connect(self.redraw)

    def show_history(self, history: History) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        feed = self.feed
        if not self.isVisible():
            return
        if feed.address is None:
            detail = self.tr("Choose a file or item in State, Store or Disk to see who wrote it and who read it.")
            self.frame.show_notice(self.tr("Nothing to trace"), detail, "clock-counter-clockwise")
        elif feed.error:
            self.frame.show_error(feed.error, feed.refresh)
        elif feed.history is None:
            self.frame.show_loading()
        else:
            self.frame.show_content()
            self.show_history(feed.history)

    def whole_entry(self) -> Selection:
        return Selection(entries=(self.feed.address,) if self.feed.address else ())

    def show_conversation(self) -> None:
        self.shell.window.show_panel("chat")

    def show_menu(
        self,
        position: QPoint,
        show_change: Callable[[], object] | None,
        go_to_call: Callable[[], object] | None,
        selection: Selection,
    ) -> None:
        """What can be done with a row, and then with the entry."""

        def open_conversation() -> None:
            if go_to_call:
                go_to_call()
                self.show_conversation()

        menu = QMenu(self)
        if show_change:
            menu.addAction(QCoreApplication.translate("history", "Show the change"), lambda: show_change())
        if go_to_call:
            menu.addAction(QCoreApplication.translate("history", "Open the conversation"), open_conversation)
        menu.addSeparator()
        self.shell.fill_menu(menu, selection)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(position)

    def showEvent(self, event: QShowEvent) -> None:
        self.feed.update()

    def hideEvent(self, event: QHideEvent) -> None:
        self.feed.update()
