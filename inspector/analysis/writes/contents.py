"""Earlier contents of Store items and workspace files, which keep no history: rebuilt from the calls."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from inspector.analysis.writes.edits import applied, applied_on_disk, undone
from inspector.analysis.writes.entries import Entries, StoredEntry
from inspector.analysis.writes.matching import during, time_of
from inspector.analysis.writes.thread_summary import Operation
from inspector.model.address import StateAddress
from inspector.model.evidence import Reason
from inspector.model.writes import ABSENT, UNKNOWN, Version, Write


def with_contents(placed: Mapping[Operation, Write], entries: Entries) -> Iterator[tuple[Operation, Write]]:
    """The successful writes again, with their before and after."""
    histories: dict[object, list[tuple[Operation, Write]]] = defaultdict(list)
    for op, write in placed.items():
        if write.outcome == "ok":
            histories[write.address or (write.thread_id, op.path)].append((op, write))
    for history in histories.values():
        history.sort(key=lambda pair: time_of(pair[0]))
        address = history[0][1].address
        entry = None if address is None or isinstance(address, StateAddress) else entries.at(address)
        pairs = _rebuild([op for op, _ in history], entry, on_disk=history[0][1].backend == "disk")
        for (op, write), (before, after) in zip(history, pairs, strict=True):
            yield (
                op,
                replace(write, before=before, after=after, reasons=(*write.reasons, *_notes(op, write, before, after))),
            )


def _rebuild(ops: Sequence[Operation], entry: StoredEntry | None, on_disk: bool) -> list[tuple[Version, Version]]:
    """Forwards from each whole text that was written, and backwards from the contents now."""
    pairs: list[tuple[Version, Version]] = []
    apply = applied_on_disk if on_disk else applied
    version = UNKNOWN
    for op in ops:
        tool = op.write.tool
        if tool == "write_file" and entry and op.single_step and during(op, entry.created_at, entry):
            version = ABSENT
        elif op.loaded is not None and _is_newer(op, version, ops[len(pairs) - 1] if pairs else None):
            version = Version(op.loaded, "rebuilt")
        after = apply(tool, op.write.arguments, version)
        pairs.append((UNKNOWN if tool == "edit_file" and after == UNKNOWN else version, after))
        version = after
    if entry is None or entry.data is None:
        return pairs
    last, now = ops[-1], Version(entry.data)
    wrote_last = last.write.tool != "delete" and during(last, entry.modified_at, entry)
    if version.data == now.data:
        pairs[-1] = pairs[-1][0], now
    elif wrote_last or (
        version == UNKNOWN and not entry.dated and undone(last.write.tool, last.write.arguments, now).data
    ):
        _rebuild_backwards(ops, pairs, now if wrote_last else Version(now.data, "rebuilt"))
    return pairs


def _is_newer(op: Operation, version: Version, earlier: Operation | None) -> bool:
    """Whether the thread loaded its text after the last write that is known, and that says something else."""
    return version.data != op.loaded and not (earlier and (op.loaded_at is None or time_of(earlier) > op.loaded_at))


def _rebuild_backwards(ops: Sequence[Operation], pairs: list[tuple[Version, Version]], after: Version) -> None:
    for number in reversed(range(len(ops))):
        write = ops[number].write
        if write.tool in ("write_file", "delete") or after == UNKNOWN:
            return
        if number < len(ops) - 1 and pairs[number][1] != UNKNOWN:
            return  # The two directions meet here. If they differ, something else changed it in between.
        before = undone(write.tool, write.arguments, after)
        if write.tool == "edit_file" and before == UNKNOWN and number < len(ops) - 1:
            return
        pairs[number] = before, after
        after = before


def _notes(op: Operation, write: Write, before: Version, after: Version) -> Iterator[Reason]:
    if after == UNKNOWN:
        yield Reason("texts_unknown", write.backend)
    elif before == UNKNOWN:
        yield Reason("before_unknown", write.backend)
    elif before.data is not None:
        yield Reason("before_loaded" if before.data == op.loaded else "before_rebuilt", write.backend)
