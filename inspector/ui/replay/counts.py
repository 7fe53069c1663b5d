"""The write counts beside the visible rows of the threads list."""

import asyncio
from collections.abc import Mapping

from PySide6.QtCore import QObject

from inspector.model.replay import LaneCounts, count_lanes
from inspector.ui.replay.player import Player
from inspector.ui.shell import Shell

_SCROLL_PAUSE_SECONDS = 0.15
_KEPT = 5_000


class Counts(QObject):
    def __init__(self, shell: Shell, player: Player) -> None:
        super().__init__(shell)
        self._shell = shell
        self._state = shell.state
        self._player = player
        self._state.visible_threads.changed.connect(self._reload)
        self._state.refreshed.connect(self._refresh)
        player.listed.connect(lambda: self._add({}))

    def _reload(self) -> None:
        self._shell.tasks.cancel(self)
        self._refresh()

    def _refresh(self) -> None:
        opened = self._state.opened.value
        if opened and opened.checkpoints and self._state.visible_threads.value:
            # The threads list and the timeline report whatever keeps a thread from being read.
            self._shell.tasks.repeat(self._load, self, lambda _: None)

    async def _load(self) -> None:
        await asyncio.sleep(_SCROLL_PAUSE_SECONDS)
        from inspector.api.timeline import lane_counts

        self._add(await self._shell.jobs.call(lane_counts, self._state.visible_threads.value))

    def _add(self, counts: Mapping[str, LaneCounts]) -> None:
        known = dict(list(self._state.write_counts.value.items())[-_KEPT:]) | dict(counts)
        found = self._player.thread_writes
        if found and not found.provisional:
            known[found.thread_id] = count_lanes(found.writes)
        self._state.write_counts.set(known)
