"""What a thread changed in the Store and on disk between two of its moments, as its calls tell."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from inspector.analysis.writes.tree import CheckpointTree, continues
from inspector.model.address import Address, Place
from inspector.model.threads import ROOT, ThreadLog, callers_of
from inspector.model.writes import ABSENT, UNKNOWN, Version, Write


class OutsideChange(NamedTuple):
    """An entry of the Store or the disk. `path` is the agent's or, for a record, its namespace and key."""

    place: Place
    path: str
    address: Address | None
    before: Version
    after: Version


def outside_changes(
    log: ThreadLog, writes: Sequence[Write], start: str | None, end: str | None
) -> tuple[list[OutsideChange], int]:
    """The entries that differ, and how many writes between the two can't be placed. None means now.

    Each side holds what its own branch last wrote, or else what the other side's first write found.
    """
    writes = [it for it in writes if it.outcome == "ok" and not it.lost and it.backend != "state"]
    tree = CheckpointTree(log)
    earlier, later = _made_by(tree, writes, start), _made_by(tree, writes, end)
    between = earlier ^ later
    histories: dict[object, list[tuple[str, OutsideChange]]] = {}
    for write_id, change in _effects(writes):
        if write_id in between:
            histories.setdefault(change.address or (change.place, change.path), []).append((write_id, change))
    found = []
    for history in histories.values():
        first = history[0][1]
        before, after = (
            next((change.after for write_id, change in reversed(history) if write_id in side), first.before)
            for side in (earlier, later)
        )
        if before.data != after.data or UNKNOWN in (before, after):
            found.append(first._replace(before=before, after=after))
    unplaced = sum(it.id in between and it.backend not in ("store", "disk") for it in writes)
    return sorted(found, key=lambda it: (it.place != "store", it.path)), unplaced


def changed_fields(log: ThreadLog, start: str | None, end: str | None) -> list[str]:
    """The state fields, other than files, that the steps between two checkpoints changed. Messages come last."""

    def steps_to(at: str | None) -> set[str]:
        here = log.checkpoint(at or log.head)
        ends = here.checkpoint_id, *(it for it in callers_of(here.metadata).values() if it in log.by_id)
        return {it.checkpoint_id for end in ends for it in log.ancestry(end)}

    names = {name for it in steps_to(start) ^ steps_to(end) for name in log.by_id[it].channels} - {"files"}
    return sorted(names, key=lambda name: (name == "messages", name))


def _effects(writes: Sequence[Write]) -> Iterator[tuple[str, OutsideChange]]:
    """Deleting a folder deletes each entry that the thread is known to have written in it."""
    latest: dict[Address, OutsideChange] = {}
    for write in writes:
        if write.backend not in ("store", "disk"):
            continue
        address = write.address
        path = write.path or "/" + "/".join((*(write.namespace or ()), write.key or ""))
        changes = []
        if address and write.tool == "delete":
            folder = address.path.rstrip("/") + "/"
            inside = (it for at, it in latest.items() if at.home == address.home and at.path.startswith(folder))
            changes = [it._replace(before=it.after, after=ABSENT) for it in inside if it.after != ABSENT]
        place: Place = "store" if write.backend == "store" else "disk"
        for change in changes or [OutsideChange(place, path, address, write.before, write.after)]:
            if change.address:
                latest[change.address] = change
            yield write.id, change


def _made_by(tree: CheckpointTree, writes: Sequence[Write], at: str | None) -> set[str]:
    """The ids of the writes that had been made on the way to a checkpoint."""
    log = tree.log
    here = log.checkpoint(at or log.head)
    ends = [here.checkpoint_id, *(it for it in callers_of(here.metadata).values() if it in log.by_id)]
    following = {parent.checkpoint_id: child for end in ends for parent, child in pairwise(log.ancestry(end))}
    reached = {*following, *ends}

    def is_made(write: Write) -> bool:
        start = log.by_id.get(write.checkpoint_id or "")
        if start is None or write.shown_at in reached or (write.task_id is None and start.checkpoint_id in reached):
            return True
        main = tree.in_main_agent(start) or start
        for step in (start.checkpoint_id, main.checkpoint_id, *callers_of(start.metadata).values()):
            # The Store and the disk keep the work of a step that never finished.
            if (child := following.get(step)) and (child.ns != ROOT or continues(child) or write.shown_at is None):
                return True
        return at is None and main is here

    return {write.id for write in writes if is_made(write)}
