"""Knowing a SQLite database again. It has no identifier and we may not give it one, so some of its rows stand in."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from inspector.formats.times import read_time, time_of_id
from inspector.sources.sql.database import Database, Row, Table
from inspector.sources.writable.protocols import Fingerprint, Key
from inspector.system.files import birth

_AT_EACH_END = 50
_LARGEST_READ = 200_000_000  # SQLite loads a whole value to give its start.
# The agent may well have deleted one or two.
_LOST_TO_DOUBT = 3


def take(database: Database, table: Table) -> Fingerprint:
    taken_at, ends = datetime.now(UTC).isoformat(timespec="seconds"), _Ends(database, table)
    first, last = ends.read(_AT_EACH_END)
    bounds = [end[-1][: len(ends.primary)] for end in (first, last)] if len(first) == _AT_EACH_END else []
    rows = sorted({(ends.owner(row), digest(row)) for row in first + last})
    return Fingerprint(file_id(database.address), taken_at, rows, bounds)


def was_moved(database: Database, table: Table, fingerprint: Fingerprint, old_path: str) -> bool:
    """A copy of a file that still exists is another database."""
    if _is_the_file(database.address, fingerprint):
        return True
    if os.path.lexists(old_path):
        return False
    return not _Ends(database, table).near(fingerprint).keys().isdisjoint(mark for _, mark in fingerprint.rows)


def seems_replaced(database: Database, table: Table, fingerprint: Fingerprint, changed: Iterable[Key]) -> bool:
    """Keys are compared by their digests. Strangers are older than the fingerprint, and yet not in it."""
    ends, taken_at = _Ends(database, table), datetime.fromisoformat(fingerprint.taken_at)
    now = ends.near(fingerprint)
    owners, known = ({pair[side] for pair in fingerprint.rows} for side in (0, 1))
    present = {ends.owner(row) for row in now.values()}
    strangers = {ends.owner(row) for mark, row in now.items() if mark not in known and ends.is_older(row, taken_at)}
    intact, kept, lost = len(known & now.keys()), owners & present, owners - present
    if intact and len(strangers) <= intact:
        return False
    # Our own changes, and undoing them, take rows away and bring old ones back.
    ours = {*map(digest, changed)} if strangers or lost else set()
    if len(strangers - ours) > intact:
        return True
    all_gone = not kept - ours and len(lost - ours) >= _LOST_TO_DOUBT
    return not intact and (all_gone or not _is_the_file(database.address, fingerprint))


def digest(values: Key | Row) -> str:
    return hashlib.blake2b(ascii(tuple(values)).encode(), digest_size=8).hexdigest()


def file_id(path: str) -> str:
    """The same after a rename. A new file often gets a deleted one's inode, but never its time of birth."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}:{birth(path, status)}"


def _is_the_file(path: str, fingerprint: Fingerprint) -> bool:
    """Where no time of birth is told, the inode decides."""
    now = file_id(path)
    return fingerprint.file == now or (now.endswith(":") and fingerprint.file.startswith(now))


class _Ends:
    def __init__(self, database: Database, table: Table) -> None:
        self._database, self._table = database, table
        self._is_store = table.has("prefix")
        self.primary = ("prefix", "key") if self._is_store else ("thread_id", "checkpoint_ns", "checkpoint_id")

    def read(self, limit: int, bounds: Sequence[Sequence[Any]] = ()) -> list[list[Row]]:
        """From the start and from the end, in the order of the primary key."""
        names, marks = ", ".join(self.primary), ", ".join("?" * len(self.primary))
        start = f"CASE WHEN length(value) <= {_LARGEST_READ} THEN substr(CAST(value AS BLOB), 1, 1000) END"
        more = f", updated_at, length(value), {start}" if self._is_store else ""
        ends = []
        for side, (within, way) in enumerate((("<=", "ASC"), (">=", "DESC"))):
            where = f"WHERE ({names}) {within} ({marks})" if bounds else ""
            order = ", ".join(f"{name} {way}" for name in self.primary)
            sql = f"SELECT {names}{more} FROM {self._table.sql} {where} ORDER BY {order} LIMIT {limit}"
            ends.append(self._database.query(sql, bounds[side] if bounds else ()))
        return ends

    def near(self, fingerprint: Fingerprint) -> dict[str, Row]:
        """What stands where its rows stood, by digest."""
        return {digest(row): row for end in self.read(10 * _AT_EACH_END, fingerprint.bounds) for row in end}

    def owner(self, row: Row) -> str:
        return digest(row[: 2 if self._is_store else 1])

    def is_older(self, row: Row, moment: datetime) -> bool:
        written_at = read_time(row[2]) if self._is_store else time_of_id(str(row[2]))
        return written_at is not None and written_at < moment
