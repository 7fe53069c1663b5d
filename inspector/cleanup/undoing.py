"""Putting back what a change replaced, wherever nothing newer stands."""

import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from inspector.analysis.memories.rows import item_row
from inspector.cleanup.history import describe
from inspector.cleanup.locking import long_lock
from inspector.cleanup.recognising import made_in, seems_replaced
from inspector.cleanup.undo_file import UNDONE, BatchFrames, UndoFile
from inspector.formats.times import read_time
from inspector.model.cleanup import LongLock, Outcome, UndoChoice, UndoPreview, UndoRow
from inspector.model.errors import BadInputError, SourceError
from inspector.model.item_filter import ItemFilter
from inspector.model.language import tr
from inspector.model.progress import Progress, report, track
from inspector.model.store import Item
from inspector.sources.items import read_item
from inspector.sources.opened import Sources
from inspector.sources.writable.compacting import Compactor
from inspector.sources.writable.opening import all_writable, open_writer, write_refusal
from inspector.sources.writable.protocols import (
    Batch,
    Key,
    LeftAlone,
    RowPage,
    StoreWriter,
    ThreadWriter,
    Writable,
    WritableCheckpoints,
    WritableStore,
)

# Of an agent's 5 s, this leaves the rest for the commit.
UNASKED_SECONDS = 2.5
_ROWS_SHOWN = 1_000
_ALL = UndoChoice()


def preview_undo(sources: Sources, change_id: str, text: str = "", reveal: bool = False) -> UndoPreview:
    """`text` narrows the rows that are listed, and not the undo."""
    wanted = ItemFilter(words=tuple(text.split()))
    with UndoFile.open(change_id) as undo:
        target = changed_database(sources, undo)
        left, now = undo.left(), datetime.now(UTC)
        count = expired = largest = found = 0
        rows: list[UndoRow] = []
        for frames in track(undo.batch_frames(), tr("Reading the undo file")):
            sources.cancellation.check()
            batch = undo.batch(frames)
            keys = dict.fromkeys(key for key in batch.keys if left is None or key in left)
            count += len(keys)
            largest = max(largest, frames.size if keys else 0)
            items = [*target.saved_items(undo.header.tables, batch)] if isinstance(target, WritableStore) else []
            expired += sum((read_time(expiry) or now) < now for key, _, expiry in items if key in keys)
            if isinstance(target, WritableStore) and undo.header.action in ("copy", "move"):
                items = [*target.saved_items(undo.header.tables, batch._replace(before=batch.after)), *items]
            values = {key: value for key, value, _ in items if value}
            listed = [key for key in keys if not text or _holds(wanted, target, key, values.get(key))]
            found += len(listed)
            rows += (_row(target, key, values.get(key), reveal) for key in listed[: _ROWS_SHOWN - len(rows)])
        change, doubtful = describe(undo, [target]), seems_replaced(target, undo.header)
    lock = long_lock(target, "restore", largest)
    return UndoPreview(change, count, expired, tuple(rows), found, write_refusal(sources), doubtful, lock)


def _saved_item(target: Writable, key: Key, value: object) -> Item | None:
    namespace, name = target.locate(key)
    if namespace is None or not isinstance(value, str | bytes):
        return None
    return read_item(namespace, name, value if isinstance(value, bytes) else value.encode(errors="replace"))


def _holds(wanted: ItemFilter, target: Writable, key: Key, value: object) -> bool:
    item = _saved_item(target, key, value)
    return wanted.holds(target.label(key), item and item.value)


def _row(target: Writable, key: Key, value: object, reveal: bool) -> UndoRow:
    item = _saved_item(target, key, value)
    return UndoRow(target.locate(key), target.label(key), item_row(item, reveal=reveal).preview if item else "")


def undo(
    sources: Sources,
    change_id: str,
    renew: bool = False,
    same_database: bool = False,
    may_lock: bool = False,
    choice: UndoChoice = _ALL,
    spared: Callable[[Batch], LeftAlone] = lambda _: {},
) -> Outcome:
    """Safe to repeat after a crash. After a finished undo, only what that one left is tried again.

    With `renew`, expired items come back with their TTL started afresh. `same_database` overrules a doubt. Unless
    `may_lock`, a `long_lock` is given up before it outlasts the wait of another program that has the database open.
    `spared` names the keys of a batch that must stay as they are.
    """
    with UndoFile.open(change_id, to_append=True) as file:
        target, header = changed_database(sources, file), file.header
        if not same_database and seems_replaced(target, header):
            raise BadInputError(
                tr(
                    "Change {0} was made in a different database than the one now in {1}, to judge by its rows;"
                    " open that one, or add --same-database if you are sure."
                ).format(change_id, target.name)
            )
        file.drop_loose_pages()
        wanted, batches = file.left(), file.batch_frames()
        locks = [long_lock(target, "restore", frames.size) for frames in batches]
        careful = any(locks) and not (may_lock or write_refusal(sources)) and _has_company(target)
        outcome = Outcome(sum(file.counts()), undo_id=change_id)
        still_left: list[Key] = []
        with open_writer(sources, target, header.noun, header.tables) as writer:
            for frames, lock in zip(batches, locks, strict=True):
                report(Progress(tr("Restoring"), outcome.done + len(outcome.skipped), outcome.total))
                batch = file.batch(frames)
                due = [key for key in batch.keys if wanted is None or key in wanted]
                later = {key for key in due if target.locate(key) not in choice} if choice != _ALL else set()
                still_left += (key for key in due if key in later)
                outcome.total -= len(later)
                batch = batch._replace(keys=[key for key in batch.keys if key not in later])
                left: LeftAlone = {key: "in place" for key in batch.keys if wanted is not None and key not in wanted}
                left = spared(batch) | left
                rest = batch._replace(keys=[key for key in batch.keys if key not in left])
                if rest.keys and isinstance(writer, StoreWriter):
                    left |= writer.restore(rest, header.action, renew=renew)
                elif rest.keys and header.action == "compact" and isinstance(writer, Compactor):
                    if lock and careful:
                        raise SourceError(tr("{0} Add --yes to go on.").format(lock.warning))
                    left |= writer.take_back(rest)
                elif rest.keys and isinstance(writer, ThreadWriter):
                    left |= _restore_threads(sources, writer, file, frames, rest, lock if careful else None)
                still_left += (key for key, reason in left.items() if reason != "in place")
                outcome.done += len(batch.keys) - len(left)
                outcome.skipped += (target.skipped(*pair) for pair in left.items())
        file.append(UNDONE, len(still_left), still_left)
    return outcome


def _has_company(target: Writable) -> bool:
    return isinstance(target, WritableCheckpoints) and target.is_open_elsewhere()


def _restore_threads(
    sources: Sources, writer: ThreadWriter, file: UndoFile, frames: BatchFrames, batch: Batch, avoided: LongLock | None
) -> LeftAlone:
    def saved(lock: LongLock | None = None) -> Iterator[RowPage]:
        deadline = time.monotonic() + UNASKED_SECONDS
        for page in map(file.page, frames.pages) if frames.pages else enumerate(batch.before):
            sources.cancellation.check()
            yield page
            if lock and time.monotonic() > deadline:
                raise SourceError(
                    tr(
                        "Putting a large thread back was about to lock {0} for longer than an agent waits, so"
                        " that step was rolled back; stop the agent or choose a quiet moment, and add --yes."
                    ).format(lock.database)
                )

    present = writer.restore(batch.keys, lambda: saved(avoided))
    return {key: "in place" if writer.holds(key, saved()) else "newer" for key in present}


def changed_database(sources: Sources, undo: UndoFile) -> Writable:
    """Raises unless the change was made in one of these sources, and can be undone there."""
    header = undo.header
    if header.action == "erase":
        raise BadInputError(
            tr("Change {0} was an erasure, which keeps nothing; only a backup has those rows.").format(undo.id)
        )
    target = next((target for target in all_writable(sources) if made_in(target, header)), None)
    if target is None:
        raise BadInputError(
            tr("Change {0} was made in a different database; open {1} to undo it.").format(undo.id, header.database)
        )
    target.check_tables(header.tables)
    return target
