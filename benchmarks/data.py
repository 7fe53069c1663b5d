"""Production-size data. A real agent writes the long thread and a few patterns; the other threads are their copies."""

import json
import random
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path
from typing import Any

import psycopg

from benchmarks import shape
from tests.support.agents import Agent, Call, Storage, edit, open_storage, write

_PATTERNS = 5
BETWEEN_THREADS = timedelta(minutes=30)
_WORDS = (
    *("answer", "backlog", "budget", "customer", "deadline", "estimate", "feature", "forecast", "invoice", "launch"),
    *("meeting", "metric", "outline", "prefers", "release", "review", "roadmap", "summary", "ticket", "travel"),
)
STORE_COLUMNS = ("prefix", "key", "value", "created_at", "updated_at", "expires_at", "ttl_minutes")
_TIME = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")

Row = dict[str, Any]


def make(folder: Path, url: str | None, scale: float) -> None:
    """Fill the empty database at `url`, or else SQLite files in `folder`. The workspace is in `folder` either way."""
    chance = random.Random(4410)
    with open_storage("postgres" if url else "sqlite", folder, url) as storage:
        if not url:
            storage.saver.conn.execute("PRAGMA synchronous = OFF")
        _run_agent(storage, chance)
    threads = max(_PATTERNS, round(shape.THREADS * scale))
    _copy_threads(storage, threads)
    (memory,) = take(storage.store_source, "store", "TRUE")
    items = chain([_dated_back(memory, BETWEEN_THREADS * threads)], _items(chance, scale))
    insert(storage.store_source, "store", STORE_COLUMNS, items)
    for number in range(200):
        needle = shape.NEEDLE if number == 137 else ""
        (storage.workspace / f"note-{number:03}.md").write_text(prose(chance, 12) + needle)


def prose(chance: random.Random, lines: int) -> str:
    return "".join(f"* {' '.join(chance.choices(_WORDS, k=8))}\n" for _ in range(lines))


def _run_agent(storage: Storage, chance: random.Random) -> None:
    agent = Agent(storage)
    for number in range(_PATTERNS + 1):
        paths = [f"/notes/{word}.md" for word in chance.sample(_WORDS, 5)]
        if number == _PATTERNS:
            paths[0] = "/memories" + shape.REMEMBERED[1]
        turn = {"thread": f"pattern-{number}", "user_id": shape.REMEMBERED[0][1]}
        agent.run(*(write(path, f"Revision 0.\n{prose(chance, 6)}") for path in paths), **turn)
        agent.run(*(_revise(path, 1) for path in paths[:3]), _revise(paths[0], 2), **turn)
    calls = list(_long_calls(chance))
    for start in range(0, len(calls), shape.CALLS_PER_LONG_TURN):
        agent.run(*calls[start : start + shape.CALLS_PER_LONG_TURN], thread=shape.LONG_THREAD)


def _revise(path: str, revision: int) -> Call:
    return edit(path, f"Revision {revision - 1}.", f"Revision {revision}.")


def _long_calls(chance: random.Random) -> Iterator[Call]:
    """New files at an even pace, and edits in between."""
    total = shape.LONG_TURNS * shape.CALLS_PER_LONG_TURN
    revisions: dict[str, int] = {}
    for step in range(total):
        if (number := len(revisions)) <= step * shape.LONG_FILES // total:
            path = f"/project/part-{number % 10}/file-{number:03}.md"
            revisions[path] = 0
            yield write(path, f"Revision 0.\n{prose(chance, 12)}{shape.NEEDLE if number == 137 else ''}")
        else:
            path = chance.choice(list(revisions))
            revisions[path] += 1
            yield _revise(path, revisions[path])


def thread_tables(storage: Storage) -> tuple[str, ...]:
    return "checkpoints", *(("writes",) if storage.kind == "sqlite" else ("checkpoint_blobs", "checkpoint_writes"))


def _copy_threads(storage: Storage, count: int) -> None:
    source = storage.checkpoints_source
    for table in thread_tables(storage):
        patterns = [take(source, table, f"thread_id = 'pattern-{number}'") for number in range(_PATTERNS + 1)]
        rows = (
            moved_back(row, number)
            for number in range(count)
            for row in patterns[_PATTERNS if number == count - 1 else number % _PATTERNS]
        )
        insert(source, table, tuple(patterns[0][0]), rows)


def moved_back(row: Row, number: int) -> Row:
    """A row of thread `number`, with its own ids and times. Those keep their length, so blobs stay valid."""
    shift = BETWEEN_THREADS * (number + 1)
    copy = row | {"thread_id": f"thread-{number:05}"}
    for column in ("checkpoint_id", "parent_checkpoint_id"):
        if old := row.get(column):
            ticks = f"{int(old[:8] + old[9:13] + old[15:18], 16) - shift // timedelta(microseconds=1) * 10:015x}"
            copy[column] = f"{ticks[:8]}-{ticks[8:12]}-6{ticks[12:]}{old[18:]}"
    if "checkpoint" in row:
        body = earlier(row["checkpoint"], shift).replace(row["checkpoint_id"].encode(), copy["checkpoint_id"].encode())
        copy["checkpoint"] = body if isinstance(row["checkpoint"], bytes) else body.decode()
    return copy


def _dated_back(item: Row, shift: timedelta) -> Row:
    """The Store item that the oldest thread wrote, moved back with that thread."""
    times = {column: datetime.fromisoformat(str(item[column])) - shift for column in ("created_at", "updated_at")}
    return item | times | {"value": json.loads(earlier(item["value"], shift))}


def earlier(value: Any, shift: timedelta) -> bytes:
    data = value if isinstance(value, bytes) else json.dumps(value).encode()
    return _TIME.sub(lambda found: (datetime.fromisoformat(found[0].decode()) - shift).isoformat().encode(), data)


def _items(chance: random.Random, scale: float) -> Iterator[Row]:
    """Of every ten, two have expired, three expire in a year, and five never do."""
    crowd = round(shape.CROWDED_ITEMS * scale) if scale >= shape.CROWDED_FROM_SCALE else 0
    users = max(2, round(shape.NAMESPACES * scale) - crowd // shape.ITEMS_PER_NAMESPACE)
    slots = [(f"users.user-{user:05}.memories", shape.ITEMS_PER_NAMESPACE) for user in range(users)]
    slots.append((".".join(shape.CROWDED), crowd))
    needles = {(slots[users // 3][0], 7), (slots[users - 1][0], 9)}
    bodies = [prose(chance, chance.randint(3, 12)) for _ in range(1000)]
    now = datetime.now(UTC).replace(microsecond=0)
    for prefix, count in slots:
        for slot in range(count):
            written = now - timedelta(days=2, seconds=chance.randrange(30 * 86_400))
            minutes = (1440, 1440, 525_600, 525_600, 525_600, *[None] * 5)[slot % 10]
            content = f"# Memory {slot}\n{chance.choice(bodies)}{shape.NEEDLE if (prefix, slot) in needles else ''}"
            value = {"content": content, "encoding": "utf-8"} | dict.fromkeys(
                ("created_at", "modified_at"), written.isoformat()
            )
            expiry = minutes and written + timedelta(minutes=minutes, microseconds=1)
            row = prefix, f"/memory-{slot}.md", value, written, written, expiry, minutes
            yield dict(zip(STORE_COLUMNS, row, strict=True))


def take(source: str, table: str, where: str) -> list[Row]:
    """Remove rows, and return them."""
    connection: Any = psycopg.connect(source) if "://" in source else sqlite3.connect(source)
    with closing(connection), connection:
        cursor = connection.execute(f"DELETE FROM {table} WHERE {where} RETURNING *")
        return [dict(zip((column[0] for column in cursor.description), row, strict=True)) for row in cursor.fetchall()]


def insert(source: str, table: str, columns: tuple[str, ...], rows: Iterable[Row]) -> None:
    names = ", ".join(columns)
    if "://" in source:
        with psycopg.connect(source, autocommit=True) as server:
            with server.cursor().copy(f"COPY {table} ({names}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row([json.dumps(it) if isinstance(it, dict) else it for it in map(row.get, columns)])
            server.execute(f"VACUUM ANALYZE {table}")
        return
    with closing(sqlite3.connect(source)) as file, file:
        values = ([_for_sqlite(row[column]) for column in columns] for row in rows)
        file.executemany(f"INSERT INTO {table} ({names}) VALUES ({', '.join('?' * len(columns))})", values)


def _for_sqlite(value: Any) -> Any:
    """As `SqliteStore` spells them: JSON in a BLOB, and an offset only on the expiry."""
    if isinstance(value, datetime):
        return str(value if value.microsecond else value.replace(tzinfo=None))
    return json.dumps(value, separators=(",", ":")).encode() if isinstance(value, dict) else value
