"""The other side of each comparison: the libraries' own classes, on the same data."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from langgraph.store.sqlite import SqliteStore

from tests.support.agents import Agent, Storage, config, open_storage

_EVERYTHING = 100_000_000


class LangGraphApi:
    def __init__(self, storage: Storage) -> None:
        self.saver, self.store = storage.saver, storage.store
        self._postgres = storage.kind == "postgres"
        # Files are a delta channel, which only a compiled graph can rebuild.
        self._graph = Agent(storage).graph

    def state(self, thread_id: str) -> Any:
        return self._graph.get_state(config(thread_id))

    def history(self, thread_id: str) -> Any:
        return self._graph.get_state_history(config(thread_id))

    def items(self, store: Any = None) -> Any:
        """One large page is the quickest way. Without `refresh_ttl=False`, PostgreSQL would renew what it returns."""
        return (store or self.store).search((), limit=_EVERYTHING, refresh_ttl=False)

    def live_items(self) -> Any:
        """Items tell no expiry, and the SQLite Store can't leave expired ones out, so there a copy is swept."""
        if self._postgres:
            return self.items(type(self.store)(self.store.conn, ttl={"omit_expired": True}))
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            self.store.conn.backup(copy)
            swept = SqliteStore(copy)
            swept.sweep_ttl()
            return self.items(swept)


@contextmanager
def open_library(database: str, sources: Sequence[str]) -> Iterator[LangGraphApi]:
    url = None if database == "sqlite" else sources[0]
    with open_storage(database, Path(sources[2]).parent, url) as storage:
        yield LangGraphApi(storage)
