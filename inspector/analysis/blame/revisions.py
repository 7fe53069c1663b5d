"""An entry's versions from the writes to it, and the write that last set each line."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from inspector.analysis.diff.lines import count_changes, diff_blocks, split_lines
from inspector.analysis.writes.edits import argument
from inspector.analysis.writes.paths import is_below
from inspector.model.address import Address
from inspector.model.blame import NOBODY, Revision
from inspector.model.writes import ABSENT, UNKNOWN, OwnChange, Version, Write


def changes(write: Write, address: Address) -> bool:
    """Whether a write changed the entry, by itself or along with its folder. Checkpoints don't count."""
    if write.outcome != "ok" or write.address is None or write.address.home != address.home:
        return False
    if write.tool != "delete":
        return write.address.path == address.path
    return address.path in write.removed if write.removed else is_below(address.path, write.address.path)


def thread_file_revisions(writes: Iterable[Write]) -> list[Revision]:
    return [Revision("write", write.after, write, write.at) for write in writes]


def revisions_of(writes: Iterable[Write], now: Version, modified_at: datetime | None) -> list[Revision]:
    """For a Store item or workspace file. Where one call's result isn't what the next one found, it changed outside."""
    revisions: list[Revision] = []

    def arrive_at(version: Version, at: datetime | None) -> None:
        last = revisions[-1].version if revisions else ABSENT
        if version != UNKNOWN and (last == UNKNOWN or last.data != version.data):
            revisions.append(Revision("found" if last == UNKNOWN else "outside", version, at=at))

    for write in writes:
        if write.tool != "delete":
            arrive_at(write.before, None)
        revisions.append(Revision("write", write.after, write, write.at))
    arrive_at(now, modified_at)
    return revisions


def with_own_change(revisions: list[Revision], change: OwnChange | None) -> list[Revision]:
    """`change` left the entry as it is, so it explains a last version that no call does."""
    if change is None or not revisions or revisions[-1].write:
        return revisions
    return [*revisions[:-1], replace(revisions[-1], kind="inspector", at=change.at, change_id=change.id)]


def with_blame(revisions: Sequence[Revision]) -> Iterator[Revision]:
    lines: list[bytes] = []
    owners: list[int] = []
    unreplayed: list[int] = []
    for number, revision in enumerate(revisions):
        if revision.version == UNKNOWN:
            unreplayed.append(number)
            yield revision
            continue
        new = split_lines(revision.version.data or b"")
        write = revision.write
        blind = revision.kind == "found" or bool(write and write.tool == "edit_file" and write.before == UNKNOWN)
        blocks = diff_blocks(lines, new)
        set_by: list[int] = []
        for block in blocks:
            if not block.changed:
                set_by += owners[block.old_start : block.old_end]
            elif blind:
                set_by += (
                    _author(line, [*unreplayed, number], revisions) for line in new[block.new_start : block.new_end]
                )
            else:
                set_by += [number] * (block.new_end - block.new_start)
        runs = tuple((len(list(run)), owner) for owner, run in groupby(set_by))
        yield replace(revision, counts=None if blind else count_changes(blocks), owners=runs)
        if not (write and write.lost):
            lines, owners, unreplayed = new, set_by, []


def _author(line: bytes, numbers: Sequence[int], revisions: Sequence[Revision]) -> int:
    """Of edits that can't be replayed, the last whose new text has this very line."""
    for number in reversed(numbers):
        write = revisions[number].write
        new, old = (argument(write.arguments, name) if write else None for name in ("new_string", "old_string"))
        if (
            line.strip()
            and new
            and line.strip() in {it.strip() for it in split_lines(new)}
            and line not in (old or b"")
        ):
            return number
    return NOBODY
