"""A checkpointer's tables, and the queries that read one thread's records from them."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any, Protocol

from inspector.model.threads import TOOLS_NODE
from inspector.sources.replay.channels import FILES, MESSAGES
from inspector.sources.replay.nodes import SEND_BYTES, SENDS
from inspector.sources.replay.reader import LogDetail, ThreadReader
from inspector.sources.replay.records import CheckpointRecord, WriteRecord
from inspector.sources.sql.database import Database, Row, Table, blob_sql

_NOT_IN_TOOLS = f"checkpoint_ns NOT LIKE '{TOOLS_NODE}:%' AND checkpoint_ns NOT LIKE '%|{TOOLS_NODE}:%'"


class Layout(Protocol):
    """How one database lays a checkpointer out. `channels` names the values wanted; None means all."""

    database: Database
    checkpoints: Table
    writes: Table | None
    id_sql: str
    shallow: bool
    of_agent_server: bool
    """An Agent Server owns these tables, and keeps more of each thread in its own."""

    @property
    def blob_columns(self) -> Sequence[tuple[Table, str]]:
        """Every column that holds serialized values."""

    def select(
        self, where: str, parameters: Sequence[Any], channels: Sequence[str] | None, limit: int | None = None
    ) -> list[CheckpointRecord]:
        """Rows of the checkpoints table: with a `limit` the newest, and otherwise in any order."""

    def outline(self, where: str, parameters: Sequence[Any], channels: Sequence[str]) -> list[Row]:
        """For the same rows: the namespace, the id, the parent's id, and the bytes that `select` would read."""


def select_writes(
    layout: Layout, where: str, parameters: Sequence[Any], for_log: LogDetail | None = None
) -> list[WriteRecord]:
    """Those of one checkpoint come in the order in which LangGraph applies them.

    `for_log` reads only what such a log needs, and of a send only its start.
    """
    table = layout.writes
    if table is None:
        return []
    path = "coalesce(task_path, '')" if table.has("task_path") else "''"
    column, value = ("blob", "blob") if table.has("blob") else ("value", "CAST(value AS BLOB)")
    if for_log == "files":
        where = f"({where}) AND channel = '{FILES}'"
    elif for_log:
        wanted = "1 = 1" if for_log == "all" else f"channel = '{FILES}'"
        value = f"CASE WHEN channel = '{SENDS}' THEN substr({value}, 1, {SEND_BYTES}) WHEN {wanted} THEN {value} END"
    # SQLite takes any value in any column, so each is read as what it should be.
    order = f"CAST({path} AS text), CAST(task_id AS text), CAST(idx AS integer)"
    columns = (
        f"CAST(thread_id AS text), checkpoint_id, {order}, channel, {blob_sql(column, 'CAST(type AS text)', value)}"
    )
    rows = layout.database.query(f"SELECT {columns} FROM {table.sql} WHERE {where}", parameters)
    return list(map(WriteRecord._make, sorted(rows, key=itemgetter(2, 3, 4))))


def history_scope(detail: LogDetail) -> tuple[str, tuple[str, ...]]:
    """The condition for the rows of one thread's log, and the channels whose values it needs."""
    if detail == "all":
        return "thread_id = ?", (FILES, MESSAGES)
    return "thread_id = ? AND checkpoint_ns = ''", (FILES,)


class SqlThreadReader(ThreadReader):
    def __init__(self, layout: Layout, thread_id: str) -> None:
        self._layout = layout
        self._thread_id = thread_id

    def history(self, detail: LogDetail) -> tuple[list[CheckpointRecord], list[WriteRecord]]:
        where, channels = history_scope(detail)
        rows = self._layout.select(where, [self._thread_id], channels)
        return rows, select_writes(self._layout, where, [self._thread_id], for_log=detail)

    def newest(
        self, ns: str, channels: Sequence[str] | None, limit: int | None, up_to: str | None = None
    ) -> list[CheckpointRecord]:
        where, parameters = "thread_id = ? AND checkpoint_ns = ?", [self._thread_id, ns]
        if up_to is not None:
            where, parameters = f"{where} AND checkpoint_id <= ?", [*parameters, up_to]
        return self._layout.select(where, parameters, channels, limit)

    def newest_in_node(self, before: str | None, but: Collection[str]) -> CheckpointRecord | None:
        where = f"thread_id = ? AND checkpoint_ns > '' AND {_NOT_IN_TOOLS}" + " AND checkpoint_ns <> ?" * len(but)
        parameters = [self._thread_id, *but]
        if before is not None:
            where, parameters = f"{where} AND {self._layout.id_sql} < ?", [*parameters, before]
        return next(iter(self._layout.select(where, parameters, (FILES,), 1)), None)

    def find(self, checkpoint_id: str, channels: Sequence[str] | None) -> CheckpointRecord | None:
        where, parameters = f"thread_id = ? AND {self._layout.id_sql} = ?", [self._thread_id, checkpoint_id]
        # Only with the namespace can the primary key answer.
        rows = self._layout.select(f"{where} AND checkpoint_ns = ''", parameters, channels)
        return next(iter(rows or self._layout.select(where, parameters, channels)), None)

    def writes(
        self, ns: str, checkpoint_ids: Sequence[str], channels: Sequence[str], all_of: str | None = None
    ) -> list[WriteRecord]:
        one_of = self._layout.database.one_of
        among, ids = one_of("checkpoint_id", checkpoint_ids)
        wanted, names = one_of("channel", channels)
        if all_of is not None:
            wanted, names = f"({wanted} OR checkpoint_id = ?)", [*names, all_of]
        where = f"thread_id = ? AND checkpoint_ns = ? AND {among} AND {wanted}"
        return select_writes(self._layout, where, [self._thread_id, ns, *ids, *names])
