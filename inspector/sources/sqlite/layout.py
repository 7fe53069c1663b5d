"""The tables of `SqliteSaver`, in Python and JavaScript: a checkpoint's values are inside its own blob."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from inspector.sources.database import Database, Table
from inspector.sources.sql.rows import Blob, CheckpointRow


@dataclass
class SqliteLayout:
    database: Database
    checkpoints: Table
    writes: Table | None
    id_sql: str = "checkpoint_id"
    shallow: bool = False

    @property
    def blob_columns(self) -> Sequence[tuple[Table, str]]:
        return [(self.checkpoints, "checkpoint"), *([(self.writes, "value")] if self.writes else [])]

    def select(
        self, where: str, parameters: Sequence[Any], channels: Sequence[str] | None, limit: int | None = None
    ) -> list[CheckpointRow]:
        rows = self.database.query(
            "SELECT thread_id, checkpoint_ns, checkpoint_id, parent_checkpoint_id, type, CAST(checkpoint AS BLOB),"
            f" CAST(metadata AS BLOB) FROM {self.checkpoints.sql} WHERE {where} ORDER BY checkpoint_id DESC LIMIT ?",
            [*parameters, limit or -1],
        )
        return [
            CheckpointRow(thread_id, ns, checkpoint_id, parent_id or None, Blob(kind or "json", data), metadata)
            for thread_id, ns, checkpoint_id, parent_id, kind, data, metadata in rows
        ]
