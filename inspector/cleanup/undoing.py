"""Putting back what a change replaced, wherever nothing newer stands."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from inspector.cleanup.history import describe
from inspector.cleanup.locking import long_lock
from inspector.cleanup.recognising import made_in, seems_replaced
from inspector.cleanup.restoring_threads import ThreadRestorer
from inspector.cleanup.stored_values import expiry_value
from inspector.cleanup.targets import KEYS, Target, open_targets, write_refusal
from inspector.cleanup.undo_file import BATCH, UNDONE, UndoFile
from inspector.cleanup.undo_records import Batch, UndoHeader
from inspector.formats.times import read_time
from inspector.model.cleanup import ChangeTotals, Skipped, SkipReason, UndoPreview
from inspector.model.errors import BadInputError, SourceError
from inspector.model.language import tr
from inspector.sources.database import Row
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import Key
from inspector.sources.writable.opening import open_writer
from inspector.sources.writable.sqlite import ROWID
from inspector.sources.writable.writer import TableRows, Writer

_LABELS_SHOWN = 1_000
_RENEWAL_WITHOUT_TTL = timedelta(days=1)

Record = dict[str, Any]


def preview_undo(sources: Sources, change_id: str) -> UndoPreview:
    with UndoFile.open(change_id) as undo:
        target, tables = _matching(sources, undo)
        left, now = undo.left(), datetime.now(UTC)
        count = expired = largest = 0
        labels: list[str] = []
        for frames in undo.batch_frames():
            sources.cancellation.check()
            batch = undo.batch(frames)
            keys = [key for key in batch.keys if left is None or key in left]
            count += len(keys)
            largest = max(largest, frames.size if keys else 0)
            labels += (target.label(key) for key in keys[: _LABELS_SHOWN - len(labels)])
            if target.kind == "store":
                items = _by_key(tables[0], batch.before[0])
                expired += sum(_is_expired(item, now) for key in keys for item in items.get(key, ()))
        change, doubtful = describe(undo, [target]), seems_replaced(target, undo.header)
    lock = long_lock(target, "restore", largest)
    return UndoPreview(change, count, expired, tuple(labels), write_refusal(sources), doubtful, lock)


def undo_change(
    sources: Sources, change_id: str, *, renew: bool, same_database: bool, may_lock: bool
) -> Iterator[ChangeTotals]:
    """Safe to repeat after a crash. After a finished undo, only what that one skipped is tried again."""
    with UndoFile.open(change_id, to_append=True) as undo:
        target, tables = _matching(sources, undo)
        if not same_database and seems_replaced(target, undo.header):
            raise BadInputError(
                tr(
                    "Change {0} was made in a different database than the one now in {1}, to judge by its rows;"
                    " open that one, or add --same-database if you are sure."
                ).format(change_id, target.name)
            )
        undo.drop_loose_pages()
        left = undo.left()
        progress = ChangeTotals(sum(frame.amount for frame in undo.frames if frame.kind == BATCH), undo_id=change_id)
        yield progress
        still_left: list[Key] = []
        with open_writer(sources, target.database, target.tables) as writer:
            undoing = _Undoing(writer, tables, undo.header, renew)
            threads = ThreadRestorer(writer, target, tables, undo, sources.cancellation, may_lock)
            for frames in undo.batch_frames():
                batch = undo.batch(frames)
                keys = [key for key in batch.keys if left is None or key in left]
                reasons: dict[Key, SkipReason] = dict.fromkeys(set(batch.keys).difference(keys), "in place")
                if keys and target.kind == "threads":
                    reasons |= threads.restore(frames, batch, keys)
                elif keys:
                    with writer.transaction(partial(undoing.restore, batch, keys)) as refused:
                        reasons |= refused
                still_left += (key for key, reason in reasons.items() if reason == "newer")
                skipped: tuple[Skipped, ...] = tuple(target.skipped(*pair) for pair in reasons.items())
                done = progress.done + len(batch.keys) - len(skipped)
                progress = replace(progress, done=done, skipped=progress.skipped + len(skipped), newly_skipped=skipped)
                yield progress
        undo.append(UNDONE, len(still_left), still_left)


@dataclass
class _Undoing:
    """Of a change to the Store."""

    writer: Writer
    tables: Sequence[TableRows]
    header: UndoHeader
    renew: bool

    def restore(self, batch: Batch, keys: Sequence[Key]) -> dict[Key, SkipReason]:
        """Returns the keys that were left alone."""
        held = [self.writer.read(rows, keys) for rows in self.tables]
        now, before, after = (
            [_by_key(rows, values) for rows, values in zip(self.tables, side, strict=True)]
            for side in (held, batch.before, batch.after)
        )
        # An item's own row decides. Embeddings without it are leftovers, and give way to the item's own.
        deciding = 1 if self.header.noun == "item" else len(self.tables)
        # Reading an item renews it, which is no reason to keep an edit of its contents.
        ignored = {ROWID, "expires_at"} if self.header.action in ("add", "edit") else {ROWID}

        def same(side: list[dict[Key, list[Record]]], key: Key, ignoring: set[str]) -> bool:
            pairs = zip(now[:deciding], side, strict=False)
            return all(_alike(ours.get(key, []), theirs.get(key, []), ignoring) for ours, theirs in pairs)

        refused: dict[Key, SkipReason] = {
            key: "in place" if same(before, key, {ROWID}) else "newer" for key in keys if not same(after, key, ignored)
        }
        keys = [key for key in keys if key not in refused]
        rewritten = [key for key in keys if self.header.noun == "item" and key in now[0] and key in before[0]]
        for key in keys:
            for item in before[0].get(key, ()):
                if key in rewritten and item.get("expires_at") == after[0][key][0].get("expires_at"):
                    item.update({name: value for name, value in now[0][key][0].items() if name == "expires_at"})
                if self.renew:
                    self._renew(item)
        self._replace(keys, rewritten, now, before)
        return refused

    def _replace(
        self,
        keys: Sequence[Key],
        rewritten: Sequence[Key],
        now: Sequence[dict[Key, list[Record]]],
        before: Sequence[dict[Key, list[Record]]],
    ) -> None:
        """An item that exists on both sides is updated, so that the agent never finds it missing."""
        keys_of = [[key for key in keys if key not in rewritten], *[keys] * (len(self.tables) - 1)]
        for rows, present, wanted in reversed(list(zip(self.tables, now, keys_of, strict=True))):
            if going := [key for key in wanted if key in present]:
                self.writer.delete(rows, going, sum(len(present[key]) for key in going))
        for key in rewritten:
            values = {name: value for name, value in before[0][key][0].items() if name not in (ROWID, "prefix", "key")}
            self.writer.update(self.tables[0], key, values)
        for rows, old, wanted in zip(self.tables, before, keys_of, strict=True):
            if coming := [tuple(record.values()) for key in wanted for record in old.get(key, ())]:
                self.writer.insert(rows, coming)

    def _renew(self, item: Record) -> None:
        now = datetime.now(UTC)
        if _is_expired(item, now):
            renewed = now + _RENEWAL_WITHOUT_TTL
            with suppress(TypeError, ValueError, OverflowError):  # SQLite takes any value in any column.
                if (minutes := float(item.get("ttl_minutes") or 0)) > 0:
                    renewed = now + timedelta(minutes=minutes)
            item["expires_at"] = expiry_value(renewed)


def _matching(sources: Sources, undo: UndoFile) -> tuple[Target, list[TableRows]]:
    header = undo.header
    if header.action == "erase":
        raise BadInputError(
            tr("Change {0} was an erasure, which keeps nothing; only a backup has those rows.").format(undo.id)
        )
    target = next((target for target in open_targets(sources) if made_in(target, header)), None)
    if target is None:
        raise BadInputError(
            tr("Change {0} was made in a different database; open {1} to undo it.").format(undo.id, header.database)
        )
    tables = {table.name: table for table in target.tables}
    for name, columns in header.tables:
        if name not in tables or not tables[name].has(*(column for column in columns if column != ROWID)):
            raise SourceError(
                tr(
                    "The table {0} in {1} has gone or lost a column since the change; let your Store"
                    " or saver set it up again, and then undo."
                ).format(name, target.name)
            )
    return target, [TableRows(tables[name], KEYS[target.kind], tuple(columns)) for name, columns in header.tables]


def _by_key(rows: TableRows, values: Sequence[Row]) -> dict[Key, list[Record]]:
    grouped: dict[Key, list[Record]] = {}
    for row in values:
        record = dict(zip(rows.columns, row, strict=True))
        grouped.setdefault(tuple(record[name] for name in rows.keys), []).append(record)
    return grouped


def _alike(ours: Sequence[Record], theirs: Sequence[Record], ignoring: set[str]) -> bool:
    def essence(records: Sequence[Record]) -> set[Row]:
        return {tuple(value for name, value in record.items() if name not in ignoring) for record in records}

    return len(ours) == len(theirs) and essence(ours) == essence(theirs)


def _is_expired(item: Record, now: datetime) -> bool:
    expires_at = read_time(item.get("expires_at"))
    return expires_at is not None and expires_at < now
