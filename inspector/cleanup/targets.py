"""The tables that a change touches."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from inspector.model.cleanup import Skipped, SkipReason
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.store import Namespace
from inspector.sources.database import Database, Table
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import Key
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.identity import full_name, identity
from inspector.sources.sql.sizes import thread_tables
from inspector.sources.sql.store import SqlStore, key_text
from inspector.sources.sql.vectors import vector_table
from inspector.sources.thread_folder import ThreadFolder
from inspector.sources.writable.opening import refusal
from inspector.sources.writable.writer import TableRows, Writer

Kind = Literal["store", "threads"]
KEYS: dict[Kind, tuple[str, ...]] = {"store": ("prefix", "key"), "threads": ("thread_id",)}


@dataclass(frozen=True)
class Target:
    """All rows with one key, in all of `tables`, change together. The first table's rows own the others."""

    kind: Kind
    database: Database
    tables: tuple[Table, ...]
    separator: str = "."

    @property
    def name(self) -> str:
        return full_name(self.database, self.tables[0])

    @cached_property
    def identity(self) -> str:
        return identity(self.database, self.tables[0])

    def rows(self, writer: Writer) -> list[TableRows]:
        return [TableRows(table, KEYS[self.kind], writer.columns(table)) for table in self.tables]

    def namespace(self, key: Key) -> Namespace | None:
        return tuple(key_text(key[0]).split(self.separator)) if self.kind == "store" else None

    def label(self, key: Key) -> str:
        return self.skipped(key, "gone").label

    def skipped(self, key: Key, reason: SkipReason) -> Skipped:
        return Skipped(self.namespace(key), key_text(key[-1]), reason)


def sql_store(sources: Sources) -> SqlStore:
    store = sources.need_store()
    if not isinstance(store, SqlStore):
        raise SourceError(
            tr(
                "{0} can't be changed safely: its API tells no expiry, deletes without a check,"
                " and can't put an item back as it was; open the database behind it instead."
            ).format(store.label)
        )
    return store


def sql_checkpoints(sources: Sources) -> SqlCheckpoints:
    """The checkpointer, if its threads can be deleted."""
    checkpoints = _in_one_database(sources)
    if checkpoints.layout.of_agent_server:
        raise SourceError(
            tr(
                "{0} is an Agent Server's own database, which keeps more of each thread than its checkpoints; delete"
                " threads through the server, with client.threads.delete(thread_id) or DELETE /threads/THREAD_ID."
            ).format(checkpoints.label)
        )
    return checkpoints


def _in_one_database(sources: Sources) -> SqlCheckpoints:
    checkpoints = sources.need_checkpoints()
    if isinstance(checkpoints, ThreadFolder):
        raise SourceError(
            tr("{0} is a folder of databases; to delete a thread, open the one file that holds it.").format(
                checkpoints.label
            )
        )
    if not isinstance(checkpoints, SqlCheckpoints):
        raise SourceError(
            tr(
                "Threads on {0} can't be deleted from here, since its API can't put one back; delete them through the"
                " server, with client.threads.delete(thread_id) or DELETE /threads/THREAD_ID."
            ).format(checkpoints.label)
        )
    return checkpoints


def target_of(sources: Sources, kind: Kind) -> Target:
    if kind == "threads":
        layout = _in_one_database(sources).layout
        return Target(kind, layout.database, tuple(thread_tables(layout)))
    store = sql_store(sources)
    vectors = vector_table(store)
    return Target(kind, store.database, (store.table, vectors) if vectors else (store.table,), store.separator)


def open_targets(sources: Sources) -> list[Target]:
    changeable: dict[Kind, bool] = {
        "store": isinstance(sources.store, SqlStore),
        "threads": isinstance(sources.checkpoints, SqlCheckpoints),
    }
    return [target_of(sources, kind) for kind, is_sql in changeable.items() if is_sql]


def write_refusal(sources: Sources) -> str | None:
    return refusal(sources.connection)
