"""Listing keys with SCAN, which walks the whole database whatever it looks for."""

import re
import time
from collections.abc import Iterator
from os.path import commonprefix

from inspector.sources.redis.client import RedisClient

KEYS_PER_SCAN = 1_000
SMALL_DATABASE = 10_000
# A larger database is scanned for at most one part in this many of the time.
_DUTY = 10
_RECENT_SECONDS = 2.0


def starting_with(prefix: bytes) -> bytes:
    """As a pattern for SCAN."""
    return re.sub(rb"[][*?\\]", rb"\\\g<0>", prefix) + b"*"


def scan(client: RedisClient, pattern: bytes) -> Iterator[list[bytes]]:
    """A key may come twice, and one that is written meanwhile may not come."""
    cursor = b"0"
    while True:
        cursor, keys = client.ask("SCAN", cursor, "MATCH", pattern, "COUNT", KEYS_PER_SCAN)
        yield keys
        if int(cursor) == 0:
            return


class KeyListing:
    """The keys under some prefixes. While they are unchanged, each method gives the very same set."""

    def __init__(self, client: RedisClient, *prefixes: bytes) -> None:
        self._client = client
        self._prefixes = prefixes
        shared = commonprefix(prefixes)  # noqa: RUF071 - these are no paths
        self._patterns = [starting_with(prefix) for prefix in ([shared] if shared else prefixes)]
        self._keys: frozenset[bytes] = frozenset()
        self._size = -1
        self._listed_at = self._rest = 0.0

    def fresh(self) -> frozenset[bytes]:
        started, size = time.monotonic(), self._client.ask("DBSIZE")
        pages = (page for pattern in self._patterns for page in scan(self._client, pattern))
        keys = frozenset(key for page in pages for key in page if key.startswith(self._prefixes))
        self._keys = self._keys if keys == self._keys else keys
        self._size, self._listed_at = size, time.monotonic()
        self._rest = (self._listed_at - started) * _DUTY
        return self._keys

    def current(self) -> frozenset[bytes]:
        """Fresh, unless the database is large and was scanned a moment ago."""
        return self._keys if self._size > SMALL_DATABASE and self._age() < self._rest else self.fresh()

    def recent(self) -> frozenset[bytes]:
        """For one of many reads in a row, by a caller that can tell whether what it wants is missing."""
        unchanged = self._age() < _RECENT_SECONDS and self._client.ask("DBSIZE") == self._size
        return self._keys if unchanged else self.current()

    def forget(self) -> None:
        self._size = -1

    def _age(self) -> float:
        return time.monotonic() - self._listed_at
