"""The history of the entry in the viewer, read once for the History tab and the Blame mode, while either is seen."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from inspector.model.address import Address, StateAddress
from inspector.model.blame import History, Revision
from inspector.model.errors import InspectorError
from inspector.model.subjects import Comparison, Entry, Given, address_of
from inspector.model.text import short_id
from inspector.model.writes import ABSENT, UNKNOWN
from inspector.ui.replay import show_write
from inspector.ui.replay.wording import action_name
from inspector.ui.shell import Shell
from inspector.ui.theme import Tone
from inspector.ui.words import clock


class Feed(QObject):
    changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._state = shell.state
        self.watchers: list[QWidget] = []
        self.address: Address | None = None
        self.history: History | None = None
        self.error: InspectorError | None = None
        self._titles: dict[str, str] = {}
        self._stale = True
        self._state.subject.changed.connect(self.update)
        self._state.branch.changed.connect(self.update)
        self._state.refreshed.connect(self.refresh)

    def update(self) -> None:
        if not any(watcher.isVisible() for watcher in self.watchers):
            self._stale |= self._shell.tasks.running(self)
            self._shell.tasks.cancel(self)
            return
        address = self._wanted()
        if address != self.address:
            self._shell.tasks.cancel(self)
            same_file = _timeless(address) == _timeless(self.address)
            self.address, self.history, self._stale = address, self.history if same_file else None, True
            self.error = None
        if self._stale and address and not self._shell.tasks.running(self):
            self._shell.start(self._load(address), self, self._failed)
        self.changed.emit()

    def refresh(self) -> None:
        self._stale = True
        self.update()

    def current(self) -> int | None:
        """The place in `history.revisions` of the version that the viewer shows."""
        subject, revisions = self._state.subject.value, self.history.revisions if self.history else ()
        side = (
            subject.after if isinstance(subject, Comparison) else subject.side if isinstance(subject, Entry) else None
        )
        numbers = list(range(len(revisions)))
        if isinstance(side, Given):
            numbers = [it for it in numbers if revisions[it].version.data == side.version.data]
            call_id, thread_id = self._state.call_id.value, self._state.thread_id.value
            writes = ((it, revisions[it].write) for it in numbers)
            exact = [it for it, w in writes if w and (w.tool_call_id, w.thread_id) == (call_id, thread_id)]
            return next(reversed(exact or numbers), None)
        at = side.checkpoint_id if isinstance(side, StateAddress) else None
        if at and (outline := self._state.outline.value) and at in outline.checkpoints and outline.checkpoints[at].ns:
            # Inside a subagent its own writes stand, long before its caller gets them.
            earlier = outline.line(at).keys() - {at}
            if own := [it for it in numbers if (write := revisions[it].write) and write.checkpoint_id in earlier]:
                return own[-1]
        return self.history.current(at) if self.history else None

    def owner(self, number: int) -> Revision | None:
        """The revision with this number in a blame, unless it is unknown."""
        return self.history.owner(number) if self.history else None

    def thread_name(self, thread_id: str | None) -> str:
        return self._titles.get(thread_id or "") or short_id(thread_id or "")

    def author(self, revision: Revision) -> tuple[str, Tone]:
        history = self.history
        if write := revision.write:
            in_thread = history is not None and history.address.place == "state"
            return action_name(write) if in_thread else self.thread_name(write.thread_id), "text"
        if revision.kind == "inspector":
            return self.tr("Changed through the inspector"), "accent"
        if history and not history.finished:
            return self.tr("Looking for the call…"), "faint"
        if revision.kind == "found":
            return self.tr("As found afterwards"), "muted"
        opened = self._state.opened.value
        if history and history.is_record and len(history.possible) > 1:
            return self.tr("{0} possible authors").format(len(history.possible)), "warning"
        if (history and history.possible) or not (opened and opened.checkpoints):
            return self.tr("Not traced to a call"), "warning"
        return self.tr("Removed outside any recorded run") if revision.version == ABSENT else self.tr(
            "Outside any recorded run"
        ), "warning"

    def version_of(self, revision: Revision) -> Given | Address:
        """A listed version, as one side of a comparison."""
        assert self.history
        address, revisions = self.history.address, self.history.revisions
        place = revisions.index(revision)
        if revision.too_large and place == len(revisions) - 1:
            return address
        number = self.tr("version {0}").format(self.history.earlier + place + 1)
        note = " · ".join(filter(None, (number, self.author(revision)[0], clock(revision.at))))
        return Given(address, address.path, revision.version, note)

    def open(self, revision: Revision) -> None:
        """Show a version's diff, and go to the conversation that made it."""
        if self.history is None:
            return
        if revision.write:
            show_write(self._shell, revision.write)
            return
        address, revisions = self.history.address, self.history.revisions
        if revision.too_large and revision is revisions[-1]:
            self._shell.go(subject=Entry(address))
            return
        if (place := next((number for number, it in enumerate(revisions) if it is revision), None)) is None:
            return  # It is too old to be listed, and came without its contents.
        before = revisions[place - 1].version if place else UNKNOWN if self.history.earlier else ABSENT
        note = " · ".join(filter(None, (self.author(revision)[0], clock(revision.at))))
        sides = Given(address, address.path, before), Given(address, address.path, revision.version, note)
        self._shell.go(subject=Comparison(*sides))

    def _wanted(self) -> Address | None:
        subject, moment = self._state.subject.value, self._state.moment.value
        address = address_of(subject)
        if not isinstance(address, StateAddress):
            return address
        if self._state.run_writes.value is not None:
            return None  # A sandbox's thread is in no database.
        # The checkpoint chooses the branch.
        if moment is None or moment.thread_id != address.thread_id:
            return address
        at, outline = address.checkpoint_id or moment.checkpoint_id, self._state.outline.value
        if outline and len(outline.branches) > 1:
            at = outline.branch_at(at, self._state.branch.value)
        return replace(address, checkpoint_id=at)

    def _failed(self, error: InspectorError) -> None:
        self.error = error
        self.changed.emit()

    async def _load(self, address: Address) -> None:
        from inspector.api.versions import trace_entry

        while self._stale:
            self._stale = False
            async for history in self._shell.jobs.stream(trace_entry, address):
                # Reading again must not take away what is on screen for the time that it takes.
                if self.history and isinstance(address, StateAddress) and not history.finished:
                    history = replace(
                        history,
                        namesakes=self.history.namesakes,
                        titles=self.history.titles,
                        finished=self.history.finished,
                    )
                if history.finished or not (self.history and self.history.finished):
                    self.history, self.error, self._titles = history, None, dict(history.titles)
                    self.changed.emit()


def _timeless(address: Address | None) -> Address | None:
    return replace(address, checkpoint_id=None) if isinstance(address, StateAddress) else address
