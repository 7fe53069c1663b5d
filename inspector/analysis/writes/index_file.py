"""The index on disk: one SQLite file in the cache folder, with a row for each thread that was read.

It is only ever a shortcut. Whatever goes wrong with it, the threads are read instead.
"""

import hashlib
import os
import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from inspector.settings.folders import cache_folder

MOST_BYTES = 256_000_000
_WAIT_SECONDS = 0.5
_WAIT_TO_FORGET_SECONDS = 10
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_READING_CODE = ("model", "formats", "sources", "analysis/writes")
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS threads (
        thread_id TEXT, source TEXT, seal TEXT, facts TEXT, kept_at REAL, PRIMARY KEY (thread_id, source)
    );
"""
_ERRORS = (sqlite3.Error, OSError, UnicodeError)


def index_path() -> Path:
    return cache_folder() / "thread-index-1.sqlite"


class IndexFile:
    """The rows of one checkpointer. Each is sealed with the digest of its thread's rows, and is of no use without."""

    def __init__(self, source: str) -> None:
        self._source = hashlib.sha256(source.encode(errors="replace")).hexdigest()[:16]

    def read(self, digests: Mapping[str, str]) -> dict[str, str]:
        """What is kept of these threads, if they still have these digests."""
        with suppress(*_ERRORS), _opened() as database:
            found = {}
            sql = "SELECT CAST(seal AS TEXT), CAST(facts AS TEXT) FROM threads WHERE thread_id = ? AND source = ?"
            database.execute("BEGIN")
            for thread_id, digest in digests.items():
                for seal, facts in database.execute(sql, (thread_id, self._source)):
                    if facts and seal == _seal(thread_id, digest, facts):
                        found[thread_id] = facts
            return found
        return {}

    def write(self, facts: Mapping[str, str], digests: Mapping[str, str]) -> None:
        """Past `MOST_BYTES`, the older half of the index goes."""
        rows = [(name, self._source, _seal(name, digests[name], it), it, time.time()) for name, it in facts.items()]
        with suppress(*_ERRORS), _opened() as database:
            database.execute("PRAGMA synchronous = OFF")  # A row that a power cut damages fails its seal.
            database.executemany("INSERT OR REPLACE INTO threads VALUES (?, ?, ?, ?, ?)", rows)
            database.commit()
            oldest = "SELECT rowid FROM threads ORDER BY kept_at LIMIT (SELECT count(*) / 2 + 1 FROM threads)"
            while index_path().stat().st_size > MOST_BYTES:
                if not database.execute(f"DELETE FROM threads WHERE rowid IN ({oldest})").rowcount:
                    break
                database.commit()

    def keep_only(self, thread_ids: Collection[str]) -> None:
        """Drop the threads that the checkpointer doesn't have."""
        with suppress(*_ERRORS), _opened() as database:
            rows = database.execute("SELECT thread_id, source FROM threads WHERE source = ?", (self._source,))
            if gone := [row for row in rows if row[0] not in thread_ids]:
                database.executemany("DELETE FROM threads WHERE thread_id = ? AND source = ?", gone)


def forget_threads(thread_ids: Collection[str]) -> None:
    """Overwrite all that is kept of these threads, for every source. If that fails, the whole index goes."""
    if not index_path().exists():
        return
    try:
        with _opened(_WAIT_TO_FORGET_SECONDS) as database:
            database.executemany("DELETE FROM threads WHERE thread_id = ?", [(name,) for name in thread_ids])
    except _ERRORS:
        _remove()


@contextmanager
def _opened(wait: float = _WAIT_SECONDS) -> Iterator[sqlite3.Connection]:
    """For one short transaction, so that the file may be shared, or deleted at any time."""
    path = index_path()
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(path, timeout=wait)) as database, database:
            database.executescript(_SCHEMA if not path.stat().st_size else "PRAGMA secure_delete = ON")
            yield database
    except sqlite3.DatabaseError as error:
        # Text that isn't UTF-8 is Python's complaint, and has no code.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
            _remove()
        raise


def _remove() -> None:
    for ending in ("", "-journal"):
        with suppress(OSError):
            os.unlink(f"{index_path()}{ending}")


def _seal(thread_id: str, digest: str, facts: str) -> str:
    """It covers the facts too, since SQLite doesn't notice damage inside a value."""
    sealed = "\0".join((_code_stamp(), thread_id, digest, facts))
    return hashlib.blake2b(sealed.encode(errors="replace"), digest_size=16).hexdigest()


@cache
def _code_stamp() -> str:
    """Other code may work out other facts from the same rows."""
    package = Path(__file__).parents[2]
    files = sorted(path for folder in _READING_CODE for path in (package / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
