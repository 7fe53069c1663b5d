"""Follow: read again whenever a running agent has changed something."""

import asyncio
import time
from collections.abc import Hashable
from datetime import UTC, datetime

from PySide6.QtCore import QObject

from inspector.api import follow
from inspector.model.errors import InspectorError
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.words import clock

_PAUSE_SECONDS = 0.3
_PAUSE_AFTER_FAILURE = 2.0


def install(shell: Shell) -> None:
    Follower(shell)


class Follower(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        window = shell.window
        tip = self.tr("Show what a running agent writes, as it happens")
        self._button = button(self.tr("Follow"), icon_name="broadcast", tip=tip)
        self._button.setCheckable(True)
        self._button.toggled.connect(self._restart)
        window.top_right.addWidget(self._button)
        window.menus["view"].addSeparator()
        self._action = window.add_action("view", self.tr("Follow"), self._button.click, "Ctrl+Shift+F")
        self._action.setCheckable(True)
        window.add_action("view", self.tr("Refresh"), shell.refresh, "F5", "arrow-clockwise")
        shell.state.opened.changed.connect(self._restart)
        shell.state.refreshed.connect(self._show_time)
        self._restart()

    def _restart(self) -> None:
        is_open, wanted = self._shell.state.opened.value is not None, self._button.isChecked()
        self._button.setVisible(is_open)
        self._button.setIcon(icon("broadcast", "good" if wanted else "muted"))
        self._action.setEnabled(is_open)
        self._action.setChecked(wanted)
        self._shell.tasks.cancel(self)
        if is_open and wanted:
            self._shell.start(self._follow(), self, background=True)
        self._show_time()

    def _show_time(self) -> None:
        text = self.tr("Following · last change {0}") if self._button.isChecked() else self.tr("Read at {0}")
        now = clock(datetime.now(UTC), date=False)
        self._shell.window.status.setText(text.format(now) if self._shell.state.opened.value else "")

    async def _follow(self) -> None:
        shell = self._shell
        last: Hashable = None
        while True:
            asked = time.monotonic()
            try:
                stamp = await shell.clicks.call(follow.stamp, shell.state.open_folders.value)
            except InspectorError as error:
                shell.window.status.setText(self.tr("Following · still trying: {0}").format(error))
                last = None
                await asyncio.sleep(_PAUSE_AFTER_FAILURE)
                continue
            if stamp != last:
                last = stamp
                shell.refresh()
            # The question queues behind the last refresh, so a slow database is asked less often.
            await asyncio.sleep(max(_PAUSE_SECONDS, min(time.monotonic() - asked, 5)))
