"""Reading the writes of the thread on screen: a quick answer first, and then one that other threads add to."""

from dataclasses import replace

from PySide6.QtCore import QObject

from inspector.model.errors import InspectorError
from inspector.model.replay import ThreadWrites
from inspector.model.routes import Route, merge_routes
from inspector.model.writes import Write
from inspector.ui.replay.player import Player
from inspector.ui.shell import Shell


class Loader(QObject):
    def __init__(self, shell: Shell, player: Player) -> None:
        super().__init__(shell)
        self._shell = shell
        self._state = shell.state
        self._player = player
        self._needs_others = False
        self._learned: tuple[Route, ...] = ()
        self._lands_on_edit = bool(shell.launch.demo or shell.launch.screenshot)
        self._state.opened.changed.connect(self._opened)
        self._state.thread_id.changed.connect(self._reload)
        self._state.refreshed.connect(self._refresh)

    def _opened(self) -> None:
        self._learned = ()
        self._reload()
        self._show_routes()

    def _reload(self) -> None:
        self._needs_others = False
        self._shell.tasks.cancel(self)
        thread_id = self._state.thread_id.value
        self._player.set_thread(None, "" if thread_id is None else self.tr("Loading…"))
        self._refresh()

    def _refresh(self) -> None:
        thread_id, opened = self._state.thread_id.value, self._state.opened.value
        if thread_id is not None and opened and opened.checkpoints:
            self._shell.tasks.repeat(lambda: self._load(thread_id), self, self._failed)

    def _failed(self, error: InspectorError) -> None:
        self._player.set_thread(self._player.record, str(error))

    async def _load(self, thread_id: str) -> None:
        # A quick answer would move the writes that only other threads place out of their lanes and back.
        if not self._needs_others:
            self._needs_others = (await self._read(thread_id, quick=True)).provisional
        if self._needs_others:
            await self._read(thread_id, quick=False)
        self._land(thread_id)

    async def _read(self, thread_id: str, *, quick: bool) -> ThreadWrites:
        from inspector.api.writes_window import write_pages

        worker = self._shell.clicks if quick else self._shell.jobs
        found = ThreadWrites(thread_id, ())
        writes: list[Write] = []
        without_contents: set[str] = set()
        async for page in worker.stream(write_pages, thread_id, quick):
            if page:
                found = page.part
                writes += found.writes
                without_contents |= page.without_contents
        found = replace(found, writes=tuple(writes))
        self._player.without_contents = without_contents
        self._player.set_thread(found)
        if not found.provisional:
            self._learned = merge_routes(self._learned, found.routes)
            self._show_routes()
        return found

    def _show_routes(self) -> None:
        async def show() -> None:
            from inspector.api.writes import known_routes

            known = await self._shell.clicks.call(known_routes)
            self._state.routes.set(merge_routes(self._learned, known))

        if self._state.opened.value:
            self._shell.start(show(), (self, "routes"))

    def _land(self, thread_id: str) -> None:
        """The demo and a screenshot open on something worth seeing."""
        if not self._lands_on_edit or self._shell.launch.thread_id not in (None, thread_id):
            return
        self._lands_on_edit = False
        done = [write for write in self._player.shown if write.outcome == "ok" and write.after.data is not None]
        edits = [write for write in done if write.tool == "edit_file" and write.before.data is not None]
        if done and self._state.subject.value is None:
            self._player.select((edits or done)[-1])
