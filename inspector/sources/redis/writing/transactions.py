"""What the two writers share: a key's saved form, and a step that takes effect whole or not at all."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.redis.client import Command, RedisClient
from inspector.sources.redis.prefixes import Prefixes
from inspector.sources.writable.protocols import Key, Row, Tables, Writable, Writer

ATTEMPTS = 3
_KEYS_PER_COMMAND = 200
_LOOPBACK = ("127.0.0.1", "::1")


class SavedKey(NamedTuple):
    """A row of an undo file. `label` and `name` are an item's namespace and key, or a thread's id and nothing.

    `content` tells whether the key is still the same, which its dump doesn't. Times are milliseconds since 1970,
    and `expiry` is -1 for none.
    """

    label: str
    name: str
    key: bytes
    content: bytes
    dump: bytes
    expiry: int
    saved_at: int

    def is_due(self, now: int) -> bool:
        return 0 <= self.expiry <= now


def saved_keys(rows: Iterable[Row]) -> Iterator[SavedKey]:
    return map(SavedKey._make, rows)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def restoring(key: bytes, dump: bytes, expiry: int) -> list[Command]:
    return [("RESTORE", key, 0, dump, "REPLACE"), *expiring(key, expiry)]


def expiring(key: bytes, expiry: int) -> list[Command]:
    return [("PERSIST", key) if expiry < 0 else ("PEXPIREAT", key, expiry)]


def on_keys(name: str, keys: Iterable[bytes]) -> list[Command]:
    wanted = list(keys)
    return [(name, *wanted[at : at + _KEYS_PER_COMMAND]) for at in range(0, len(wanted), _KEYS_PER_COMMAND)]


class WritableKeys(Writable):
    """A Redis server has no lasting identifier, so a database is known by its address and its prefix."""

    client: RedisClient
    prefixes: Prefixes
    tables: Tables

    @property
    def name(self) -> str:
        return self.client.label + self.prefixes.option

    @property
    def identity(self) -> str:
        address = self.client.address
        host = "localhost" if address.host in _LOOPBACK else address.host
        return f"redis://{host}:{address.port}/{address.database}{self.prefixes.option}"

    def check_tables(self, saved: Tables) -> None:
        if [(name, tuple(cells)) for name, cells in saved] != list(self.tables):
            raise SourceError(tr("The undo file's rows don't fit {0}.").format(self.name))


class KeyWriter(Writer):
    """Reads by the usual connection, and has its own for WATCH and the transaction, which no cancel interrupts."""

    def __init__(self, target: WritableKeys) -> None:
        self.tables = target.tables
        self._reader = target.client
        self._client = RedisClient(target.client.address, Cancellation(), reconnects=False)
        try:
            self._check_allowed(target.prefixes.main)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._client.close()

    def _watch(self, keys: Iterable[bytes], *, more: bool = False) -> None:
        """In place of those that are watched, unless they are `more`."""
        if not more:
            self._client.ask("UNWATCH")
        for command in on_keys("WATCH", dict.fromkeys(keys)):
            self._client.ask(*command)

    def _dumps(self, contents: Sequence[tuple[Key, bytes, bytes]]) -> list[SavedKey]:
        """For each owner, key and content. One that has gone since is left out."""
        commands = ((name, key) for _, key, _ in contents for name in ("DUMP", "PEXPIRETIME"))
        replies, now = list(self._reader.each(commands)), now_ms()
        return [
            SavedKey(owner[0], "".join(owner[1:]), key, content, dump, expiry, now)
            for (owner, key, content), dump, expiry in zip(contents, replies[::2], replies[1::2], strict=True)
            if dump is not None and expiry != -2
        ]

    def _commit(self, commands: Sequence[Command]) -> bool:
        """False if a watched key has changed, and so nothing was done."""
        self._reader.cancellation.check()
        self._client.ask("MULTI")
        try:
            list(self._client.each(commands))
        except SourceError:
            self.close()  # Hanging up discards what was queued.
            raise
        replies = self._client.ask("EXEC")
        for command, reply in zip(commands, replies or (), strict=False):
            if isinstance(reply, Exception):
                raise self._client.refusal(reply, command)
        return replies is not None

    def _check_allowed(self, key: bytes) -> None:
        """Redis checks a command as it is queued. An account that could delete, but not undo that, is refused too."""
        self._client.ask("MULTI")
        list(self._client.each([("DEL", key), *restoring(key, b"", 1), *expiring(key, -1), ("DISCARD",)]))
