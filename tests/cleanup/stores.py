"""Real Stores to clean up, and a way to look at their tables that shares no code with the product."""

import sqlite3
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from inspector.api.cleanup import deleting
from inspector.model.cleanup import Ticks
from tests.support.reading import execute

INDEX = {
    "dims": 3,
    "embed": lambda texts: [[len(text) / 7, 1 / 3, sum(text.encode()) * 1e-9] for text in texts],
    "fields": ["content", "title"],
}


@dataclass
class Bench:
    kind: str
    source: str
    store: Any

    @property
    def table(self):
        return "langgraph_store" if self.kind == "postgres-kv" else "store"

    def sql(self, statement, *parameters):
        return execute(self.source, statement, parameters)

    def put(self, namespace, key, content="text", *, expires_in=None, updated_ago=None):
        """`expires_in` is in minutes, and may be negative. `updated_ago` is in days."""
        labels = tuple(namespace.split("."))
        value = {"content": content, "encoding": "utf-8", "title": key}
        self.store.put(labels, key, value, **({} if expires_in is None else {"ttl": 60}))
        prefix = ("\x1f" if self.kind == "postgres-kv" else ".").join(labels)
        now = datetime.now(UTC)
        where = "WHERE prefix = ? AND key = ?"
        if expires_in is not None:
            moment = (now + timedelta(minutes=expires_in)).isoformat(" ")
            self.sql(f"UPDATE store SET expires_at = ? {where}", moment, prefix, key)
        if updated_ago is not None:
            moment = now - timedelta(days=updated_ago)
            spelled = f"{moment:%Y-%m-%d %H:%M:%S}" if self.kind == "sqlite" else moment.isoformat()
            self.sql(f"UPDATE {self.table} SET updated_at = ? {where}", spelled, prefix, key)

    def names(self, table=None):
        rows = self.sql(f"SELECT prefix, key FROM {table or self.table}")
        return {(prefix.replace("\x1f", "."), key) for prefix, key in rows}

    def dump(self):
        return dump(self.source)


def dump(source):
    """Every row of every table, with its storage types."""
    if "://" in source:
        tables = execute(source, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        return {name: sorted(execute(source, f"SELECT t::text FROM {name} t")) for (name,) in tables}
    with closing(sqlite3.connect(source)) as connection:
        connection.text_factory = lambda data: ("text", data)
        tables = [
            name.decode() for ((_, name),) in connection.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
        return {name: sorted(map(repr, connection.execute(f"SELECT * FROM {name}"))) for name in tables}


@contextmanager
def open_bench(kind, folder, url=None, index=None):
    index = index and dict(index)
    if kind == "sqlite":
        # Python's own sqlite3 is often built without extensions, which the Store needs for an index.
        try:
            import pysqlite3
        except ImportError:  # It has no wheel for Intel Macs or Linux on Arm.
            import sqlite3 as pysqlite3
        from langgraph.store.sqlite import SqliteStore

        path = str(folder / "store.sqlite")
        with closing(pysqlite3.connect(path, check_same_thread=False, isolation_level=None)) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            store = SqliteStore(connection, index=index)
            store.setup()
            yield Bench(kind, path, store)
    elif kind == "postgres":
        from langgraph.store.postgres import PostgresStore

        with PostgresStore.from_conn_string(url, index=index) as store:
            store.setup()
            yield Bench(kind, url, store)
    else:
        import sqlalchemy
        from langgraph_store_postgres import PostgresStore

        engine = sqlalchemy.create_engine(url)
        try:
            yield Bench(kind, url, PostgresStore(engine=engine, index=index))
        finally:
            engine.dispose()


def delete(sources, selection):
    return deleting.apply(sources, deleting.preview(sources, selection).id, Ticks())
