"""A panel that reads from the sources: only while it can be seen, and only the newest request."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from inspector.model.errors import InspectorError
from inspector.ui.shell import Shell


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

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.reload()

    def _read(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.shell.tasks.repeat(self.load, self, self.failed)
