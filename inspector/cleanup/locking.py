"""Whether deleting or restoring one thread may lock the whole database for longer than an agent waits."""

from typing import Literal

from inspector.model.cleanup import LongLock
from inspector.sources.writable.protocols import Writable, WritableCheckpoints

Work = Literal["delete", "erase", "restore"]

# The bytes that one transaction gets through in an agent's 5 s, with room to spare.
# docs/reference/deleting-threads.md has the measurements.
SAFE_BYTES: dict[Work, int] = {"delete": 750_000_000, "erase": 250_000_000, "restore": 250_000_000}


def long_lock(target: Writable, work: Work, size: int) -> LongLock | None:
    """`size` is that of the largest transaction."""
    locks_everything = isinstance(target, WritableCheckpoints) and target.locks_everything
    return LongLock(target.name, size) if locks_everything and size > SAFE_BYTES[work] else None
