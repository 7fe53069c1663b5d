"""The SQLite files that a run leaves behind, in the tables of `SqliteSaver` and `SqliteStore`.

They are written without those classes, which many environments lack, and committed at once, to outlast a crash.
"""

import itertools
import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta, timezone
from typing import Any

SAVER_FILE, STORE_FILE = "checkpoints.sqlite", "store.sqlite"

_TABLES = {
    SAVER_FILE: """
        CREATE TABLE IF NOT EXISTS checkpoints (
            thread_id TEXT NOT NULL, checkpoint_ns TEXT NOT NULL DEFAULT '', checkpoint_id TEXT NOT NULL,
            parent_checkpoint_id TEXT, type TEXT, checkpoint BLOB, metadata BLOB,
            PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id));
        CREATE TABLE IF NOT EXISTS writes (
            thread_id TEXT NOT NULL, checkpoint_ns TEXT NOT NULL DEFAULT '', checkpoint_id TEXT NOT NULL,
            task_id TEXT NOT NULL, task_path TEXT NOT NULL DEFAULT '', idx INTEGER NOT NULL, channel TEXT NOT NULL,
            type TEXT, value BLOB, PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, idx));
    """,
    STORE_FILE: """
        CREATE TABLE IF NOT EXISTS store (
            prefix text NOT NULL, key text NOT NULL, value text NOT NULL,
            created_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP, updated_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
            expires_at TIMESTAMP, ttl_minutes REAL, PRIMARY KEY (prefix, key));
        CREATE INDEX IF NOT EXISTS store_prefix_idx ON store (prefix);
        CREATE INDEX IF NOT EXISTS idx_store_expires_at ON store (expires_at) WHERE expires_at IS NOT NULL;
        CREATE TABLE IF NOT EXISTS store_migrations (v INTEGER PRIMARY KEY);
        INSERT OR IGNORE INTO store_migrations VALUES (0), (1), (2), (3), (4);
    """,
}
_BUSY_SECONDS = 60


def as_json(value: Any) -> bytes:
    """An in-memory Store takes any object, so what JSON can't hold is spelled out."""

    def plain(thing: Any) -> Any:
        if isinstance(thing, Mapping):
            return dict(thing)
        return thing.model_dump() if hasattr(thing, "model_dump") and not isinstance(thing, type) else str(thing)

    return json.dumps(value, default=plain, skipkeys=True, ensure_ascii=False).encode(errors="backslashreplace")


class KeptStorage:
    def __init__(self, folder: str, secrets: Iterable[str]) -> None:
        self._folder, self._secrets = folder, list(map(os.fsencode, secrets))
        self._inherited: list[object] = []
        self._open: dict[str, sqlite3.Connection] = {}
        self._lock = threading.RLock()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._start_afresh)

    def create(self) -> None:
        for name, tables in _TABLES.items():
            self._database(name).executescript(f"PRAGMA journal_mode=WAL; BEGIN; {tables} COMMIT;")

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()

    def put(self, serde: Any, thread: str, config: Any, checkpoint: Any, metadata: Any) -> None:
        from langgraph.checkpoint import base

        where, (kind, data) = config["configurable"], serde.dumps_typed(checkpoint)
        if hasattr(base, "get_checkpoint_metadata"):
            metadata = base.get_checkpoint_metadata(config, metadata)
        place = thread, where.get("checkpoint_ns", ""), checkpoint["id"], where.get("checkpoint_id")
        row = (*place, kind, self._masked(data), self._masked(as_json(metadata)))
        self._change(SAVER_FILE, "INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?)", [row])

    def put_writes(self, serde: Any, thread: str, config: Any, writes: Any, task_id: str, task_path: str = "") -> None:
        from langgraph.checkpoint.base import WRITES_IDX_MAP

        where = config["configurable"]
        place = thread, where.get("checkpoint_ns", ""), where["checkpoint_id"], task_id, task_path
        rows = []
        for index, (channel, value) in enumerate(writes):
            kind, data = serde.dumps_typed(value)
            rows.append((*place, WRITES_IDX_MAP.get(channel, index), channel, kind, self._masked(data)))
        action = "REPLACE" if all(channel in WRITES_IDX_MAP for channel, _ in writes) else "IGNORE"
        self._change(SAVER_FILE, f"INSERT OR {action} INTO writes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def delete_thread(self, thread: str) -> None:
        for table in ("checkpoints", "writes"):
            self._change(SAVER_FILE, f"DELETE FROM {table} WHERE thread_id = ?", [(thread,)])

    def name_for(self, thread: str, checkpoint: tuple[str, str] | None) -> tuple[str, bool]:
        """The name under which a thread is kept, and whether it is kept already.

        Two savers may use one id for different threads, so a thread is known by a `checkpoint`: its namespace and id.
        """
        holding = "SELECT 1 FROM checkpoints WHERE thread_id = ?"
        for name in itertools.chain([thread], (f"{thread} ({number})" for number in itertools.count(2))):
            if not self._finds(SAVER_FILE, holding, [name]):
                break
            exactly = f"{holding} AND checkpoint_ns = ? AND checkpoint_id = ?"
            if checkpoint and self._finds(SAVER_FILE, exactly, [name, *checkpoint]):
                return name, True
        return name, False

    def has_item(self, namespace: Sequence[str], key: str) -> bool:
        return self._finds(STORE_FILE, "SELECT 1 FROM store WHERE prefix = ? AND key = ?", [".".join(namespace), key])

    def put_item(self, namespace: Sequence[str], key: str, value: Any, ttl: float | None = None) -> None:
        """A `value` of None deletes the item."""
        item = ".".join(namespace), key
        if value is None:
            self._change(STORE_FILE, "DELETE FROM store WHERE prefix = ? AND key = ?", [item])
            return
        expiry = None if ttl is None else str(datetime.now(timezone.utc) + timedelta(minutes=ttl))  # noqa: UP017
        sql = "INSERT OR REPLACE INTO store (prefix, key, value, expires_at, ttl_minutes) VALUES (?, ?, ?, ?, ?)"
        self._change(STORE_FILE, sql, [(*item, self._masked(as_json(value)), expiry, ttl)])

    def _masked(self, data: bytes) -> bytes:
        """The length stays, since msgpack records it."""
        for secret in self._secrets:
            data = data.replace(secret, b"*" * len(secret))
        return data

    def _change(self, name: str, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        with self._lock, self._database(name) as database:
            database.executemany(sql, rows)

    def _finds(self, name: str, sql: str, values: Sequence[Any]) -> bool:
        with self._lock:
            return bool(self._database(name).execute(f"{sql} LIMIT 1", values).fetchall())

    def _database(self, name: str) -> sqlite3.Connection:
        if name not in self._open:
            # Not `connect`, which the sandbox turns to a private copy.
            path = os.path.join(self._folder, name)
            self._open[name] = sqlite3.Connection(path, _BUSY_SECONDS, check_same_thread=False)
            self._open[name].execute("PRAGMA synchronous=OFF")
        return self._open[name]

    def _start_afresh(self) -> None:
        """A connection must be neither used nor closed across a fork."""
        self._inherited.append(self._open)
        self._open, self._lock = {}, threading.RLock()
