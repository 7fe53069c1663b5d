"""Jumps between threads and entries, with Back and Forward."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from inspector.model.address import StateAddress
from inspector.model.subjects import Entry, Given, Moment, Subject
from inspector.ui.state import WindowState
from inspector.ui.window import MainWindow

_KEPT = 100


@dataclass(frozen=True, slots=True)
class _Place:
    moment: Moment | None
    subject: Subject | None
    call_id: str | None
    branch: str | None
    write_id: str | None = None
    page: str | None = None
    """The page that was shown instead of the panes, if any."""


class Navigation(QObject):
    moved = Signal()

    def __init__(self, state: WindowState, window: MainWindow) -> None:
        super().__init__()
        self._state = state
        self._window = window
        self.behind: list[_Place] = []
        self.ahead: list[_Place] = []
        state.opened.changed.connect(self._forget)

    def go(self, moment: Moment | None = None, subject: Subject | None = None, call_id: str | None = None) -> None:
        here = self._here()
        shown = subject.side if isinstance(subject, Entry) else None
        if moment is None and isinstance(shown, StateAddress):
            moment = Moment(shown.thread_id, shown.checkpoint_id)
        if moment is None or (moment == here.moment and call_id is None and isinstance(subject, Entry)):
            write_id = here.write_id if call_id in (None, here.call_id) else None
            there = _Place(here.moment, subject or here.subject, call_id or here.call_id, here.branch, write_id)
        else:
            stays = here.moment is not None and moment.thread_id == here.moment.thread_id and moment.checkpoint_id
            there = _Place(moment, subject or _carried(here, moment), call_id, here.branch if stays else None)
        if there != here and (here.moment or here.subject or here.page):
            self.behind = [*self.behind[-_KEPT:], here]
            self.ahead = []
        self._arrive(there)

    def go_to_page(self, page: str) -> None:
        """Show a page, in a way that Back undoes."""
        here = self._here()
        if here.page != page:
            self.behind, self.ahead = [*self.behind[-_KEPT:], here], []
            self._window.show_panel(page)
            self.moved.emit()

    def back(self) -> None:
        if self.behind:
            self.ahead.append(self._here())
            self._arrive(self.behind.pop())

    def forward(self) -> None:
        if self.ahead:
            self.behind.append(self._here())
            self._arrive(self.ahead.pop())

    def _here(self) -> _Place:
        state = self._state
        return _Place(
            state.moment.value,
            state.subject.value,
            state.call_id.value,
            state.branch.value,
            state.write_id.value,
            self._window.shown_page,
        )

    def _arrive(self, place: _Place) -> None:
        state = self._state
        if place.page:
            self._window.show_panel(place.page)
        else:
            self._window.show_browser()
        if place.moment != state.moment.value:
            state.run_writes.set(None)
        # Within a thread the replay moves its own overlay, and the panes needn't show the present in between.
        stays = place.moment and place.moment.thread_id == state.thread_id.value
        overlay = state.overlay.value
        if state.run_writes.value is None and overlay and not (stays and overlay.kind == "replay"):
            state.overlay.set(None)
        state.move(place.moment, place.branch)
        state.subject.set(place.subject)
        state.call_id.set(place.call_id)
        state.write_id.set(place.write_id)
        self.moved.emit()

    def _forget(self) -> None:
        self.behind, self.ahead = [], []
        self.moved.emit()


def _carried(here: _Place, moment: Moment) -> Subject | None:
    """A file stays open while its thread moves in time, and a Store or disk entry while the thread changes."""
    if not isinstance(here.subject, Entry):
        return None
    shown = here.subject.side
    if not isinstance(shown, StateAddress):
        return None if isinstance(shown, Given) and shown.address else here.subject
    if shown.thread_id != moment.thread_id:
        return None
    return Entry(StateAddress(moment.thread_id, shown.path, moment.checkpoint_id))
