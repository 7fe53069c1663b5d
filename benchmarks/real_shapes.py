"""Data in the shapes that real use gives it. A real agent writes one thread of each, and any others are its copies."""

import json
import random
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from deepagents.backends.utils import create_file_data

from benchmarks.data import BETWEEN_THREADS, STORE_COLUMNS, Row, earlier, insert, moved_back, prose, take, thread_tables
from benchmarks.shape import EDITS_PER_THREAD, LONG_THREAD, MEMORY_KEY, NEEDLE, TEAM
from tests.support.agents import Agent, Storage, edit, open_storage, task, write

_MEMORY = "/memories" + MEMORY_KEY
_TASKS_PER_TURN = 30
_LONG_AGO = "2020-01-01T00:00:00+00:00"


def make(name: str, count: int, folder: Path, url: str | None) -> None:
    """Fill the empty database at `url`, or else SQLite files in `folder`."""
    with open_storage("postgres" if url else "sqlite", folder, url) as storage:
        if not url:
            storage.saver.conn.execute("PRAGMA synchronous = OFF")
        {"subagents": _subagents, "users": _users, "team": _team, "huge": _huge}[name](storage, count)


def _subagents(storage: Storage, count: int) -> None:
    """One thread whose subagents each write a file and edit it. Each repeats all its parent's files three times."""
    agent, chance = Agent(storage), random.Random(4410)
    for start in range(0, count, _TASKS_PER_TURN):
        paths = [f"/research/topic-{number}.md" for number in range(start, min(count, start + _TASKS_PER_TURN))]
        tasks = (task(write(it, f"{NEEDLE}\n{prose(chance, 58)}"), edit(it, NEEDLE, "Revised.")) for it in paths)
        agent.run(*tasks, thread=LONG_THREAD)


def _users(storage: Storage, count: int) -> None:
    """Each user has nearly the same memory, and one thread that loads it and edits it."""
    first, text = _user(0), f"# Preferences\n{prose(random.Random(4410), 20)}Nothing is known yet.\n"
    storage.store.put(("users", first, "memories"), MEMORY_KEY, create_file_data(text, created_at=_LONG_AGO))
    learn = edit(_MEMORY, "Nothing is known yet.", f"The account is {first}.")
    Agent(storage, memory=[_MEMORY]).run(learn, user_id=first)
    _copy_thread(storage, count, lambda number: {first: _user(number)})
    (item,) = take(storage.store_source, "store", "TRUE")

    def items() -> Iterator[Row]:
        for number in range(count):
            shift = BETWEEN_THREADS * (number + 1)
            copy = _swapped(item | {"value": json.loads(earlier(item["value"], shift))}, {first: _user(number)})
            yield copy | {it: datetime.fromisoformat(str(item[it])) - shift for it in ("created_at", "updated_at")}

    insert(storage.store_source, "store", STORE_COLUMNS, items())


def _team(storage: Storage, count: int) -> None:
    """One memory that every thread edits, `count` times in all."""
    marks = [f"Revision {number:06}." for number in range(count + 1)]
    last = marks[-EDITS_PER_THREAD - 1 :]
    text = f"{last[0]}\n{prose(random.Random(4410), 60)}"
    storage.store.put(TEAM, MEMORY_KEY, create_file_data(text, created_at=_LONG_AGO))
    agent = Agent(storage, {"/memories/": f"store:{TEAM[0]}"}, memory=[_MEMORY])
    agent.run(*(edit(_MEMORY, old, new) for old, new in pairwise(last)), user_id=None)

    def earlier_marks(number: int) -> dict[str, str]:
        return dict(zip(last, marks[count - (number + 1) * EDITS_PER_THREAD :], strict=False))

    _copy_thread(storage, count // EDITS_PER_THREAD, earlier_marks)
    (item,) = take(storage.store_source, "store", "TRUE")
    moved = item | {"value": json.loads(earlier(item["value"], BETWEEN_THREADS))}
    insert(storage.store_source, "store", STORE_COLUMNS, [moved])


def _huge(storage: Storage, size: int) -> None:
    """A Store item and a thread's write of this size each, beside small ones. For SQLite."""
    Agent(storage).run(
        write("/small.md", "small"), write("/huge.md", "huge"), write(_MEMORY, "huge"), thread=LONG_THREAD
    )
    storage.store.put(TEAM, "small", {"text": "small"})
    storage.store.conn.execute("UPDATE store SET value = zeroblob(?) WHERE key = ?", [size, MEMORY_KEY])
    with closing(storage.saver.conn.cursor()) as rows, storage.saver.conn:
        rows.execute(
            "UPDATE writes SET value = zeroblob(?) WHERE channel = 'files' AND instr(value, ?)", [size, b"huge"]
        )


def _user(number: int) -> str:
    return f"user-{number:06}"


def _copy_thread(storage: Storage, count: int, swaps: Callable[[int], dict[str, str]]) -> None:
    """Replace the one thread by copies, each older than the last, and with some texts swapped."""
    source = storage.checkpoints_source
    for table in thread_tables(storage):
        pattern = take(source, table, "TRUE")
        rows = (_swapped(moved_back(row, number), swaps(number)) for number in range(count) for row in pattern)
        insert(source, table, tuple(pattern[0]), rows)


def _swapped(row: Row, swaps: dict[str, str]) -> Row:
    """Each text is as long as the one that it replaces, so blobs stay valid."""

    def swap(cell: Any) -> Any:
        if isinstance(cell, dict):
            return json.loads(swap(json.dumps(cell)))
        for old, new in swaps.items() if isinstance(cell, str | bytes) else ():
            cell = cell.replace(old, new) if isinstance(cell, str) else cell.replace(old.encode(), new.encode())
        return cell

    return {column: swap(cell) for column, cell in row.items()}
