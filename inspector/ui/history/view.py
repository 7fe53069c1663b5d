"""What the History tab and the Blame mode share: following the feed while they are seen."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from inspector.model.blame import History
from inspector.ui.history.feed import Feed
from inspector.ui.shell import Shell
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
            detail = self.tr("Choose a thread file, Store item or workspace file to see who wrote it and who read it.")
            self.frame.show_notice(self.tr("Nothing to trace"), detail, "clock-counter-clockwise")
        elif feed.error:
            self.frame.show_error(feed.error, feed.refresh)
        elif feed.history is None:
            self.frame.show_loading()
        else:
            self.frame.show_content()
            self.show_history(feed.history)

    def showEvent(self, event: QShowEvent) -> None:
        self.feed.update()

    def hideEvent(self, event: QHideEvent) -> None:
        self.feed.update()
