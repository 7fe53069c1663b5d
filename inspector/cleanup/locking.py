"""Whether deleting or restoring one thread may hold SQLite's write lock for longer than an agent waits."""

from typing import Literal

from inspector.cleanup.targets import Target
from inspector.model.cleanup import LongLock

Work = Literal["delete", "erase", "restore"]

# The bytes that one transaction gets through in an agent's 5 s, with room to spare. See docs/deleting-threads.md.
SAFE_BYTES: dict[Work, int] = {"delete": 750_000_000, "erase": 250_000_000, "restore": 250_000_000}


def long_lock(target: Target, work: Work, size: int) -> LongLock | None:
    """`size` is that of the largest transaction. PostgreSQL locks only the thread's own rows, so nobody else waits."""
    locks_everything = target.kind == "threads" and target.database.dialect == "sqlite"
    return LongLock(target.name, size) if locks_everything and size > SAFE_BYTES[work] else None
