"""What the panes and the viewer show at one write, or at one step."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtCore import QCoreApplication

from inspector.model.address import Address, StateAddress
from inspector.model.outline import Outline
from inspector.model.overlay import Patch
from inspector.model.subjects import Comparison, Given, Moment
from inspector.model.writes import ABSENT, UNKNOWN, Version, Write


def moment_of(write: Write, outline: Outline | None = None) -> Moment:
    """The first step that shows the write: its own agent's if the outline is at hand, and else the main agent's."""
    standing = outline.checkpoints.get(write.checkpoint_id or "") if outline and write.checkpoint_ns else None
    if standing:
        return Moment(write.thread_id or "", (write.task_id and standing.next) or write.checkpoint_id)
    return Moment(write.thread_id or "", write.shown_at or (None if write.checkpoint_ns else write.checkpoint_id))


def comparison_of(write: Write) -> Comparison:
    """A call that changed nothing is shown with what it asked for."""
    path = write.path or ""
    if write.outcome == "ok":
        before = _note(write, write.before, is_after=False)
        after = _note(write, write.after, is_after=True)
        return Comparison(
            Given(write.address, path, write.before, before), Given(write.address, path, write.after, after)
        )
    old, new = (write.arguments.get(name) for name in ("old_string", "new_string"))
    asked = [_text(old), _text(write.arguments.get("content", new))]
    looked_for = QCoreApplication.translate("replay", "the text that the call looked for") if old else ""
    return Comparison(
        Given(write.address, path, asked[0], looked_for),
        Given(write.address, path, asked[1], QCoreApplication.translate("replay", "asked for, but not written")),
    )


class Scenes:
    """The patches that take the sources to the moment after any write.

    A checkpoint already holds a thread's files, so those are patched only among the writes that share one.
    """

    def __init__(self, writes: Sequence[Write], outline: Outline | None) -> None:
        self._writes = writes
        self._moments = [moment_of(write, outline) for write in writes]
        self._elsewhere: dict[Address, list[int]] = defaultdict(list)
        self._in_state: dict[Moment, dict[Address, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, write in enumerate(writes):
            if write.outcome == "ok" and write.address:
                in_state = isinstance(write.address, StateAddress)
                numbers = self._in_state[self._moments[number]] if in_state else self._elsewhere
                for address in _changed_by(write, write.address, numbers):
                    numbers[address].append(number)

    def patches(self, now: int) -> dict[Address, Patch]:
        touched = self._elsewhere | self._in_state.get(self._moments[now], {})
        return {at: self._patch(at, all_, all_[: bisect_right(all_, now)], now) for at, all_ in touched.items()}

    def patches_at(self, checkpoint_id: str) -> dict[Address, Patch]:
        """At a step, which may lie between writes."""
        return {
            address: self._patch(address, numbers, [it for it in numbers if self.is_done(it, checkpoint_id)], None)
            for address, numbers in self._elsewhere.items()
        }

    def is_done(self, number: int, checkpoint_id: str) -> bool:
        """Checkpoint ids sort by time. A write whose step never finished came after the checkpoint that it ran from."""
        write, shown = self._writes[number], self._moments[number].checkpoint_id
        is_unfinished = shown == write.checkpoint_id and write.shown_at != shown and write.task_id is not None
        return shown is not None and (shown < checkpoint_id if is_unfinished else shown <= checkpoint_id)

    def _patch(self, address: Address, numbers: Sequence[int], done: Sequence[int], now: int | None) -> Patch:
        first = self._writes[numbers[0]]
        if not done:
            return Patch(first.before if first.address and first.address.path == address.path else UNKNOWN)
        last = next((it for it in reversed(done) if it == now or not self._writes[it].lost), None)
        if last is None:
            return Patch(first.before)
        write = self._writes[last]
        if write.change == "deleted":
            return Patch(ABSENT, "deleted")
        if len(done) == 1 and write.before == UNKNOWN and write.tool != "edit_file":
            return Patch(write.after)  # It may be new, or have replaced something.
        return Patch(write.after, "added" if first.change == "added" else "modified")


def _changed_by(write: Write, address: Address, known: dict[Address, list[int]]) -> list[Address]:
    if isinstance(address, StateAddress):
        return [StateAddress(address.thread_id, path) for path in write.removed or [address.path]]
    if write.tool != "delete":
        return [address]
    folder = address.path.rstrip("/") + "/"
    inside = [it for it in known if it.path.startswith(folder) and it.home == address.home]
    return inside or [address]


def _text(value: object) -> Version:
    return Version(value.encode("utf-8", "surrogatepass")) if isinstance(value, str) else ABSENT


def _note(write: Write, version: Version, *, is_after: bool) -> str:
    if version == UNKNOWN:
        return ""
    if write.evidence == "observed":
        return QCoreApplication.translate("replay", "in the sandbox")
    step = "?" if write.step is None else write.step
    if not is_after:
        if version.certainty == "rebuilt":
            return QCoreApplication.translate("replay", "rebuilt from the calls")
        return QCoreApplication.translate("replay", "as step {0} found it").format(step)
    if version.certainty == "rebuilt":
        return QCoreApplication.translate("replay", "step {0} · rebuilt from the calls").format(step)
    if write.backend == "store" and version.data is not None:
        return QCoreApplication.translate("replay", "step {0} · same as the Store now").format(step)
    if write.backend == "disk" and version.data is not None:
        return QCoreApplication.translate("replay", "step {0} · same as the disk now").format(step)
    return QCoreApplication.translate("replay", "step {0}").format(step)
