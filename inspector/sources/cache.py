"""A small cache whose entries go stale when their stamp changes."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class StampedCache:
    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[Hashable, tuple[Hashable, Any]] = OrderedDict()

    def get(self, key: Hashable, stamp: Hashable, build: Callable[[], T]) -> T:
        """Take the stamp before building, so that a change made meanwhile is noticed next time."""
        entry = self._entries.pop(key, None)
        value: T = entry[1] if entry and entry[0] == stamp else build()
        self._entries[key] = (stamp, value)
        while len(self._entries) > self._size:
            self._entries.popitem(last=False)
        return value
