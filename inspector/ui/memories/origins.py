"""The owners and authors of the rows in view, looked up in the background."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from inspector.api.memories import item_origins
from inspector.model.address import StoreAddress
from inspector.model.errors import InspectorError
from inspector.model.item_table import Author, Owner
from inspector.model.store import Namespace
from inspector.model.text import visible_name
from inspector.ui.replay.wording import action_name
from inspector.ui.shell import Shell
from inspector.ui.theme import Tone


class OriginFeed(QObject):
    changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.owners: dict[Namespace, Owner | None] = {}
        self.authors: dict[StoreAddress, Author] = {}
        self.problem = ""
        self._current: set[StoreAddress] = set()
        self._wanted: Sequence[StoreAddress] = ()
        shell.state.refreshed.connect(self._current.clear)
        shell.state.opened.changed.connect(self._forget)

    def look_up(self, addresses: Sequence[StoreAddress]) -> None:
        """A look-up under way ends first: the first one reads every thread, and scrolling must not restart it."""
        self._wanted = addresses
        if not self._shell.tasks.running(self):
            self._shell.start(self._load(), self, self._failed, background=True)

    def stop(self) -> None:
        self._shell.tasks.cancel(self)

    def owner_text(self, namespace: Namespace) -> tuple[str, Tone]:
        if namespace not in self.owners:
            return "?" if self.problem else "…", "faint"
        owner = self.owners[namespace]
        return (visible_name(owner.user), "muted") if owner else ("–", "faint")

    def author_text(self, address: StoreAddress) -> tuple[str, Tone]:
        if (author := self.authors.get(address)) is None:
            return "?" if self.problem else "…", "faint"
        if author.write:
            return visible_name(action_name(author.write)), "accent"
        if author.by_inspector:
            return self.tr("this inspector"), "muted"
        return self.tr("not decided") if author.undecided else self.tr("no recorded run"), "faint"

    async def _load(self) -> None:
        while asked := [address for address in self._wanted if address not in self._current]:
            self._current.update(asked)
            try:
                async for found in self._shell.jobs.stream(item_origins, asked):
                    self.owners |= found.owners
                    self.authors |= found.authors
                    self.problem = ""
                    self.changed.emit()
            except BaseException:
                self._current.difference_update(asked)
                raise

    def _failed(self, error: InspectorError) -> None:
        self.problem = str(error)
        self.changed.emit()

    def _forget(self) -> None:
        self.stop()
        self._current.clear()
        self.owners, self.authors, self.problem, self._wanted = {}, {}, "", ()
