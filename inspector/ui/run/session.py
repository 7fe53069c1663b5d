"""One sandbox run as the window sees it: its events, and what the panes and the timeline show of it."""

import os
from collections.abc import Coroutine
from typing import Any, Literal

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.api import run as runs
from inspector.api.threads import list_threads
from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.model.run.events import (
    ApprovalNeeded,
    Called,
    Checked,
    Failed,
    Idle,
    Kept,
    Printed,
    Ready,
    RunEvent,
    Started,
    Wrote,
)
from inspector.model.run.request import Fork, Program, RunRequest
from inspector.model.run.script import Call, Decision, Identity
from inspector.model.subjects import Moment
from inspector.model.writes import Write
from inspector.ui.replay.scenes import comparison_of
from inspector.ui.shell import Shell
from inspector.ui.widgets.dialogs import choose_destination

Phase = Literal["none", "starting", "working", "asking", "idle", "stopped", "ended", "failed"]
_LIVE: tuple[Phase, ...] = ("starting", "working", "asking", "idle")


class RunSession(QObject):
    began = Signal()
    happened = Signal(object)
    phase_changed = Signal()

    def __init__(self, shell: Shell, parent: QObject) -> None:
        super().__init__(parent)
        self._shell = shell
        self._state = shell.state
        self.phase: Phase = "none"
        self.request: RunRequest | None = None
        self.troubled = False
        """The latest work raised, or missed an `expect`."""
        self._setup: RunRequest | None = None
        self.writes: list[Write] = []
        self.approvals: list[ApprovalNeeded] = []
        self._run_id: int | None = None
        self._thread_id: str | None = None
        self._stopping = self._opening_recording = False
        # A flood of writes is drawn in batches.
        self._drawing = QTimer(self, singleShot=True, interval=50)
        self._drawing.timeout.connect(self._catch_up)
        self._state.opened.changed.connect(lambda: None if self._opening_recording else self.discard())

    @property
    def live(self) -> bool:
        return self.phase in _LIVE

    @property
    def shown(self) -> bool:
        return self._state.run_writes.value is not None

    @property
    def fork(self) -> Fork | None:
        return self.request.fork if self.request else None

    @property
    def program(self) -> Program | None:
        return self.request.program if self.request else None

    def takes_more(self, setup: RunRequest) -> bool:
        return self.phase in ("working", "idle") and setup == self._setup

    def start(self, request: RunRequest, setup: RunRequest) -> None:
        """`setup` is the request without its work and identity. Further work must come with the same."""
        self._setup, self.troubled, self._stopping = setup, False, False
        self._shell.tasks.cancel((self, "overlay"))
        self.request, self.writes, self.approvals, self._run_id, self._thread_id = request, [], [], None, None
        self._state.overlay.set(None)
        self._state.subject.set(None)
        self._state.run_writes.set(())
        self.began.emit()
        self._enter("starting")
        self._shell.start(self._watch(request), self, self._refused, background=True)

    def stop(self) -> None:
        """A program is stopped by its run, which then has a recording to open."""
        if self.program and self.phase == "working" and self._run_id is not None and not self._stopping:
            self._stopping = True
            self._shell.start(self._shell.jobs.call(runs.stop_program, self._run_id), on_error=lambda _ended: None)
        else:
            self._cancel()

    def _cancel(self) -> None:
        if self.live:
            self._shell.tasks.cancel(self)
            self.approvals = []
            self._enter("stopped")

    def discard(self) -> None:
        """End the run, and show the real data again."""
        self._cancel()
        self._shell.tasks.cancel((self, "overlay"))
        self.request, self.writes, self._run_id = None, [], None
        if self.shown:
            self._state.overlay.set(None)
            self._state.subject.set(None)
            self._state.run_writes.set(None)
        if self._state.moment.value is None:
            self._shell.refresh()
        elif self.phase != "none":
            self._state.moment.set(Moment(self._state.moment.value.thread_id, self._state.branch.value))
        self.began.emit()
        self._enter("none")

    def send_call(self, call: Call) -> None:
        assert self._run_id is not None
        self.troubled = False
        self._send(self._shell.jobs.call(runs.send_call, self._run_id, call))

    def send_prompt(self, prompt: str, identity: Identity) -> None:
        assert self._run_id is not None
        self.troubled = False
        self._send(self._shell.jobs.call(runs.send_prompt, self._run_id, prompt, identity))

    def send_input(self, text: str | None) -> None:
        """None ends the program's input."""
        if self._run_id is not None:
            self._shell.start(self._shell.jobs.call(runs.send_input, self._run_id, text), on_error=lambda _ended: None)

    def decide(self, decision: Decision) -> None:
        assert self._run_id is not None
        approval = self.approvals.pop(0)
        self._send(self._shell.jobs.call(runs.decide, self._run_id, approval.approval_id, decision))

    def show(self, write: Write | None = None) -> None:
        """Draw the run over the sources, at one write if given."""
        self._state.run_writes.set(tuple(self.writes))
        if write:
            self._thread_id = write.thread_id or self._thread_id
            self._state.subject.set(comparison_of(write))
            self._state.call_id.set(write.tool_call_id)
        self._shell.tasks.repeat(self._draw_overlay, (self, "overlay"))

    def _send(self, sending: Coroutine[Any, Any, None]) -> None:
        self._enter("asking" if self.approvals else "working")
        self.show()
        self._shell.start(sending, on_error=self._not_sent)

    def _not_sent(self, error: InspectorError) -> None:
        self.happened.emit(Failed(str(error), fatal=False))
        self.troubled = True
        if self.phase == "working":
            self._enter("idle")

    def _refused(self, error: InspectorError) -> None:
        self.happened.emit(Failed(str(error)))
        if not self.writes:
            self._state.run_writes.set(None)
        self._enter("failed")

    async def _watch(self, request: RunRequest) -> None:
        failed, kept = False, None
        async for event in self._shell.jobs.stream(runs.run, request):
            failed = failed or (isinstance(event, Failed) and event.fatal)
            kept = event.folder if isinstance(event, Kept) else kept
            if not isinstance(event, Wrote | Called | Printed):
                self._catch_up()
            self.happened.emit(event)
            self._take(event)
        self.approvals = []
        if kept and request.program:
            # A program that failed before it wrote anything isn't worth closing the user's data for.
            if failed and not self.writes and self._state.opened.value:
                offer = self.tr("Open its recording"), lambda: self._shell.start(self._open(kept, request), self)
                self._shell.notify(self.tr("The program failed before it wrote anything."), "warning", offer)
            else:
                await self._open(kept, request)
        self._enter("failed" if failed else "stopped" if self._stopping else "ended")

    async def _open(self, recording: str, request: RunRequest) -> None:
        """The panel keeps the program's output and activity beside its recording."""
        assert request.program is not None
        self._shell.tasks.cancel((self, "overlay"))
        self._run_id, self._opening_recording = None, True
        try:
            await self._shell.open(Connection((recording,)))
        finally:
            self._opening_recording = False
        if (opened := self._state.opened.value) and opened.checkpoints:
            for thread in (await self._shell.clicks.call(list_threads, "newest", 0, 1)).rows:
                self._state.moment.set(Moment(thread.thread_id))
        name = os.path.basename(request.program.file)
        keep = self.tr("Keep it…"), lambda: self._shell.start(self._keep(recording, name), background=True)
        self._shell.notify(self.tr("This is what {0} did.").format(name), offer=keep)

    async def _keep(self, recording: str, name: str) -> None:
        suggested = f"{os.path.splitext(name)[0]}-recording"
        if folder := await choose_destination(self._shell.window, self.tr("Keep the recording"), suggested):
            await self._shell.jobs.call(runs.keep_recording, recording, folder)
            self._shell.notify(self.tr("Kept in {0}. Drop that folder here to open it.").format(folder), "good")

    def _take(self, event: RunEvent) -> None:
        match event:
            case Started():
                self._run_id = event.run_id
                if self.program:
                    self._enter("working")
            case Ready():
                self._enter("working")
            case Idle():
                self._enter("idle")
            case ApprovalNeeded():
                self.approvals.append(event)
                self._enter("asking")
            case Failed() | Checked(met=False):
                self.troubled = True
            case Wrote():
                self.writes.append(event.write)
                self._thread_id = None
                if not self._drawing.isActive():
                    self._drawing.start()
        if self.shown and isinstance(event, Ready | Idle):
            self.show()

    def _catch_up(self) -> None:
        self._drawing.stop()
        if (drawn := self._state.run_writes.value) is not None and len(drawn) < len(self.writes):
            self.show()

    async def _draw_overlay(self) -> None:
        if self._run_id is not None:
            overlay = await self._shell.jobs.call(runs.overlay, self._run_id, self._thread_id)
            if self.shown:
                self._state.overlay.set(overlay)

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self.phase_changed.emit()
