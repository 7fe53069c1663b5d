"""The tables that a change touches."""

from dataclasses import dataclass
from typing import Literal

from inspector.model.cleanup import Skipped, SkipReason
from inspector.model.errors import SourceError
from inspector.model.store import Namespace
from inspector.sources.database import Database, Table
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import Key
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.identity import full_name, identity
from inspector.sources.sql.sizes import thread_tables
from inspector.sources.sql.store import SqlStore
from inspector.sources.sql.vectors import vector_table
from inspector.sources.writable.opening import refusal
from inspector.sources.writable.writer import Rows, Writer

Kind = Literal["store", "threads"]


@dataclass(frozen=True)
class Target:
    """All rows with one key, in all of `tables`, change together. The first table's rows own the others."""

    kind: Kind
    database: Database
    tables: tuple[Table, ...]
    separator: str = "."

    @property
    def keys(self) -> tuple[str, ...]:
        return ("prefix", "key") if self.kind == "store" else ("thread_id",)

    @property
    def name(self) -> str:
        return full_name(self.database, self.tables[0])

    def identity(self) -> str:
        return identity(self.database, self.tables[0])

    def rows(self, writer: Writer) -> list[Rows]:
        return [Rows(table, self.keys, writer.columns(table)) for table in self.tables]

    def namespace(self, key: Key) -> Namespace | None:
        return tuple(key[0].split(self.separator)) if self.kind == "store" else None

    def skipped(self, key: Key, reason: SkipReason) -> Skipped:
        return Skipped(self.namespace(key), key[-1], reason)


def sql_store(sources: Sources) -> SqlStore:
    store = sources.need_store()
    if not isinstance(store, SqlStore):
        raise SourceError(
            f"{store.label} can't be changed safely: its API tells no expiry, deletes without a check, and can't put"
            " an item back as it was; open the database behind it instead."
        )
    return store


def sql_checkpoints(sources: Sources) -> SqlCheckpoints:
    checkpoints = sources.need_checkpoints()
    if not isinstance(checkpoints, SqlCheckpoints):
        raise SourceError(
            f"Threads on {checkpoints.label} can't be deleted safely: its API can't put one back;"
            " open the database behind it instead."
        )
    return checkpoints


def target_of(sources: Sources, kind: Kind) -> Target:
    if kind == "threads":
        layout = sql_checkpoints(sources).layout
        return Target(kind, layout.database, tuple(thread_tables(layout)))
    store = sql_store(sources)
    vectors = vector_table(store)
    return Target(kind, store.database, (store.table, vectors) if vectors else (store.table,), store.separator)


def open_identities(sources: Sources) -> set[str]:
    found = set()
    if isinstance(sources.store, SqlStore):
        found.add(identity(sources.store.database, sources.store.table))
    if isinstance(sources.checkpoints, SqlCheckpoints):
        found.add(identity(sources.checkpoints.layout.database, sources.checkpoints.layout.checkpoints))
    return found


def write_refusal(sources: Sources) -> str | None:
    return refusal(sources.connection)
