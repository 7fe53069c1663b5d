"""What the window is looking at. Panels talk to each other only through this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from inspector.model.address import Address, DiskAddress
from inspector.model.opened import Opened
from inspector.model.overlay import Overlay
from inspector.model.routes import Route
from inspector.model.store import Namespace
from inspector.model.subjects import Given, Moment, Subject

if TYPE_CHECKING:
    from inspector.model.outline import Outline
    from inspector.model.replay import ThreadWrites
    from inspector.model.writes import Write
    from inspector.ui.widgets.rows import RowList

T = TypeVar("T")


class Value(QObject, Generic[T]):
    changed = Signal()

    def __init__(self, value: T) -> None:
        super().__init__()
        self.value = value

    def set(self, value: T) -> None:
        if value != self.value:
            self.value = value
            self.changed.emit()


@dataclass(frozen=True, slots=True)
class Selection:
    """What a context menu, or a command in the Selection menu, acts on. Only one kind is filled."""

    entries: tuple[Address, ...] = ()
    namespaces: tuple[Namespace, ...] = ()
    threads: tuple[str, ...] = ()
    checkpoints: tuple[Moment, ...] = ()
    versions: tuple[Given | Address, ...] = ()
    """Beside `entries`, where the rows stand for particular versions of them."""


class ActiveSelection(QObject):
    """What is highlighted in the list that has the focus or, failing that, in the visible list that was used last.

    The list is asked each time, so the answer can't lag behind the screen.
    """

    used = Signal()
    """The user clicked or keyed in one of the lists."""
    chosen = Signal(object)
    """The user left a list with another `Selection` than it had."""

    def __init__(self) -> None:
        super().__init__()
        self._lists: dict[RowList[Any], Callable[[], Selection]] = {}  # the latest used comes first

    @property
    def value(self) -> Selection:
        in_turn = sorted(self._lists, key=lambda rows: not rows.hasFocus())
        offered = (self._lists[rows]() for rows in in_turn if rows.isVisible())
        return next((selection for selection in offered if selection != Selection()), Selection())

    def of(self, rows: "RowList[Any]") -> Selection:
        return self._lists.get(rows, Selection)()

    def add(self, rows: "RowList[Any]", highlighted: Callable[[], Selection]) -> None:
        self._lists[rows] = highlighted
        rows.used.connect(lambda: self.turn_to(rows))
        rows.used.connect(self.used)
        last = Selection()

        def tell() -> None:
            nonlocal last
            if (now := highlighted()) != last:
                last = now
                self.chosen.emit(now)

        rows.used.connect(tell)

    def turn_to(self, rows: "RowList[Any]") -> None:
        self._lists = {rows: self._lists[rows]} | self._lists


class WindowState(QObject):
    """The position is `moment`, on `branch`. Its checkpoint tells the step and the agent, and may be a subagent's."""

    refreshed = Signal()
    """The sources may have changed: read again, and keep selection and scroll as they are."""
    program_wanted = Signal(str)
    """Run should offer to record this `.py` file, and not start it."""
    recording_wanted = Signal(str)
    """The user gave this `.py` file to be recorded at once."""

    def __init__(self) -> None:
        super().__init__()
        self.opened: Value[Opened | None] = Value(None)
        self.moment: Value[Moment | None] = Value(None)
        self.thread_id: Value[str | None] = Value(None)
        """The thread of `moment`, for panels that don't care about the checkpoint. Don't set it."""
        self.branch: Value[str | None] = Value(None)
        """The tip of the branch that `moment` is on, or None for the head's. Set it with `move`."""
        self.outline: Value[Outline | None] = Value(None)
        """The turns, branches and subagents of the open thread, once they are read."""
        self.folded_turns: Value[frozenset[str]] = Value(frozenset())
        self.thread_writes: Value[ThreadWrites | None] = Value(None)
        """The open thread's writes, as far as they are placed."""
        self.write_id: Value[str | None] = Value(None)
        """The write that the timeline is at. Any change of `moment` lets go of it."""
        self.subject: Value[Subject | None] = Value(None)
        self.overlay: Value[Overlay | None] = Value(None)
        self.call_id: Value[str | None] = Value(None)
        """The tool call that the conversation and the timeline are at."""
        self.message: Value[tuple[Moment, int] | None] = Value(None)
        """A message for the chat to show, by its number, while the window is at that moment."""
        self.run_writes: Value[tuple[Write, ...] | None] = Value(None)
        """A sandbox run's writes so far. While it is not None, the timeline shows them instead of the thread's."""
        self.routes: Value[tuple[Route, ...]] = Value(())
        """The routes in force, given or learned."""
        self.revealed = Value(False)
        self.selection = ActiveSelection()
        self.open_folders: Value[tuple[DiskAddress, ...]] = Value(())
        self.visible_threads: Value[tuple[str, ...]] = Value(())
        self.write_counts: Value[Mapping[str, tuple[int, int, int]]] = Value({})
        """For the threads list: each thread's writes to state, the Store and the disk."""
        self.moment.changed.connect(self._follow_moment)
        self.outline.changed.connect(lambda: self._find_branch(self.branch.value))

    def move(self, moment: Moment | None, branch: str | None) -> None:
        """`branch` decides only where several share the step."""
        self.moment.set(moment)
        self._find_branch(branch)

    def clear(self) -> None:
        for value in (self.run_writes, self.overlay, self.subject, self.call_id, self.message, self.moment):
            value.set(None)
        self.revealed.set(False)
        self.visible_threads.set(())
        self.write_counts.set({})

    def _follow_moment(self) -> None:
        thread_id = self.moment.value.thread_id if self.moment.value else None
        self.write_id.set(None)
        if thread_id != self.thread_id.value:
            for value in (self.branch, self.outline, self.thread_writes):
                value.set(None)
            self.folded_turns.set(frozenset())
            self.thread_id.set(thread_id)
        self._find_branch(self.branch.value)

    def _find_branch(self, preferred: str | None) -> None:
        moment, outline = self.moment.value, self.outline.value
        at = moment.checkpoint_id if moment else None
        self.branch.set(outline.branch_at(at, preferred) if outline else at and preferred)
