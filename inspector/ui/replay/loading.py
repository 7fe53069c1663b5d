"""Reading the writes of the thread on screen: what its log tells at once, and then where the rest went."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject

from inspector.model.errors import InspectorError
from inspector.model.replay import ThreadWrites, WritesPage
from inspector.model.routes import Route, merge_routes
from inspector.model.writes import Write
from inspector.ui.replay.player import Player
from inspector.ui.shell import Shell

# A fuller answer that comes this soon is waited for, so that writes aren't seen to change lanes.
_WAIT_SECONDS = 0.12


class _Answer(NamedTuple):
    found: ThreadWrites
    without_contents: set[str]


async def _answers(pages: AsyncIterator[WritesPage]) -> AsyncIterator[_Answer]:
    writes: list[Write] = []
    without_contents: set[str] = set()
    async for page in pages:
        writes += page.part.writes
        without_contents |= page.without_contents
        if page.last:
            yield _Answer(replace(page.part, writes=tuple(writes)), without_contents)
            writes, without_contents = [], set()


class Loader(QObject):
    def __init__(self, shell: Shell, player: Player) -> None:
        super().__init__(shell)
        self._shell = shell
        self._state = shell.state
        self._player = player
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
        self._shell.tasks.cancel(self)
        thread_id = self._state.thread_id.value
        self._player.set_thread(None, "" if thread_id is None else self.tr("Loading…"))
        self._refresh()

    def _refresh(self) -> None:
        thread_id, opened = self._state.thread_id.value, self._state.opened.value
        if thread_id is not None and opened and opened.checkpoints:
            self._shell.tasks.repeat(lambda: self._load(thread_id), self, self._failed)

    def _failed(self, error: InspectorError) -> None:
        self._player.set_thread(self._player.thread_writes, str(error))

    async def _load(self, thread_id: str) -> None:
        from inspector.api.thread_tabs import thread_outline
        from inspector.api.timeline import placed_pages, recorded_pages

        # There are more if the agent writes between two reads of the log.
        *_, answer = [it async for it in _answers(self._shell.clicks.stream(recorded_pages, thread_id))]
        self._state.outline.set(await self._shell.clicks.call(thread_outline, thread_id))
        if answer.found.provisional:
            answer = await self._refined(answer, _answers(self._shell.jobs.stream(placed_pages, thread_id)))
        self._show(answer)
        self._learned = merge_routes(self._learned, answer.found.routes)
        self._show_routes()
        self._land(thread_id)

    async def _refined(self, answer: _Answer, fuller: AsyncIterator[_Answer]) -> _Answer:
        """The last answer. The others show meanwhile, unless they would take placed writes out of their lanes."""

        def show_provisional() -> None:
            if self._player.thread_writes is None or self._player.thread_writes.provisional:
                self._show(answer)

        waiting = asyncio.get_running_loop().call_later(_WAIT_SECONDS, show_provisional)
        try:
            async for answer in fuller:
                if answer.found.provisional and self._player.thread_writes:
                    show_provisional()
        finally:
            waiting.cancel()
        return answer

    def _show(self, answer: _Answer) -> None:
        self._player.without_contents = answer.without_contents
        self._player.set_thread(answer.found)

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
