"""An entry's lines, each beside the write that last set it."""

from collections.abc import Iterator

from inspector.analysis.diff.lines import split_lines
from inspector.model.address import StateAddress
from inspector.model.blame import History, Revision
from inspector.model.rows import BlamedLine


def blamed_lines(history: History, data: bytes, text: str, *, calls_seen: bool) -> Iterator[BlamedLine]:
    """`data` is the version to blame, and `text` the same lines as they are to be shown."""
    owners = _owners(history, data)
    # A change is only known to come from outside if every call that could have made it was seen and placed.
    can_tell_outside = calls_seen and not history.possible
    for number, line in enumerate(split_lines(text), 1):
        shown, owner = line.removesuffix("\n").removesuffix("\r"), next(owners, None)
        if owner and owner.write:
            yield BlamedLine(number, shown, "write", owner.at, owner.write)
        elif owner and owner.kind == "inspector":
            yield BlamedLine(number, shown, "inspector", owner.at)
        elif owner and owner.kind == "outside" and can_tell_outside:
            yield BlamedLine(number, shown, "outside", owner.at)
        else:
            yield BlamedLine(number, shown, "unknown")


def _owners(history: History, data: bytes) -> Iterator[Revision | None]:
    """One for each line, or none at all unless the recorded writes end in these very bytes."""
    address = history.address
    current = history.current(address.checkpoint_id if isinstance(address, StateAddress) else None)
    if current is not None and history.revisions[current].version.data == data:
        for count, number in history.revisions[current].owners:
            yield from [history.owner(number)] * count
