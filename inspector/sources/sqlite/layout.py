"""The tables of `SqliteSaver`, in Python and JavaScript: a checkpoint's values are inside its own blob."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from inspector.sources.replay.records import Blob, CheckpointRecord
from inspector.sources.sql.database import Database, Row, Table, blob_sql

# SQLite takes any value in any column, so each is read as what it should be.
_IDS = "CAST(checkpoint_ns AS TEXT), CAST(checkpoint_id AS TEXT), CAST(parent_checkpoint_id AS TEXT)"


@dataclass
class SqliteLayout:
    database: Database
    checkpoints: Table
    writes: Table | None
    id_sql: str = "checkpoint_id"
    shallow: bool = False
    of_agent_server: bool = False

    @property
    def blob_columns(self) -> Sequence[tuple[Table, str]]:
        return [(self.checkpoints, "checkpoint"), *([(self.writes, "value")] if self.writes else [])]

    def select(
        self, where: str, parameters: Sequence[Any], channels: Sequence[str] | None, limit: int | None = None
    ) -> list[CheckpointRecord]:
        # Sorting rows with their blobs takes as long as reading them.
        newest = f" ORDER BY checkpoint_id DESC LIMIT {limit:d}" if limit else ""
        content = blob_sql("checkpoint", "CAST(type AS TEXT)", "CAST(checkpoint AS BLOB)")
        columns = f"CAST(thread_id AS TEXT), {_IDS}, {content}, CAST(metadata AS BLOB)"
        rows = self.database.query(f"SELECT {columns} FROM {self.checkpoints.sql} WHERE {where}{newest}", parameters)
        return [
            CheckpointRecord(thread_id, ns, checkpoint_id, parent_id or None, Blob(kind or "json", data), metadata)
            for thread_id, ns, checkpoint_id, parent_id, kind, data, metadata in rows
        ]

    def outline(self, where: str, parameters: Sequence[Any], channels: Sequence[str]) -> list[Row]:
        sql = f"SELECT {_IDS}, coalesce(length(checkpoint), 0) FROM {self.checkpoints.sql} WHERE {where}"
        return self.database.query(sql, parameters)
