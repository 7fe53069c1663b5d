"""A panel that reads from the sources: only while it can be seen, and only the newest request."""

from collections.abc import Iterable

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from inspector.model.errors import InspectorError, Problem
from inspector.model.subjects import Entry, Given
from inspector.ui.shell import Shell
from inspector.ui.widgets.notices import Offer


class Panel(QFrame):
    """Connect whatever the panel depends on to `reload`, and do the reading in `load`."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
        self.state = shell.state
        self._stale = True
        self.state.opened.changed.connect(self.reload)
        self.state.refreshed.connect(self.refresh)

    async def load(self) -> None:
        raise NotImplementedError

    def failed(self, error: InspectorError) -> None:
        self.shell.show_error(error)

    def reload(self) -> None:
        self.shell.tasks.cancel(self)
        self._read()

    def refresh(self) -> None:
        """Like `reload`, but a read in progress may finish first."""
        self._read()

    def offer_bytes(self, problems: Iterable[Problem]) -> Offer | None:
        """A way to see the first of the open thread's rows that can't be read."""
        thread_id = self.state.thread_id.value
        checkpoint_id = next(filter(None, (problem.checkpoint_id for problem in problems)), None)
        if thread_id is None or checkpoint_id is None:
            return None

        async def show() -> None:
            from inspector.api.thread_tabs import unreadable_bytes
            from inspector.model.writes import Version

            data = await self.shell.clicks.call(unreadable_bytes, thread_id, checkpoint_id)
            self.shell.go(subject=Entry(Given(None, f"{checkpoint_id}.bin", Version(data))))

        return QCoreApplication.translate("Panel", "Show the stored bytes"), lambda: self.shell.start(
            show(), "unreadable"
        )

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.reload()

    def _read(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.shell.tasks.repeat(self.load, self, self.failed)
