"""The tables of `PostgresSaver` and its shallow variant: values sit apart, joined by channel version."""

from collections.abc import Sequence
from typing import Any

from inspector.formats.blobs import UnreadableError, load_json
from inspector.sources.replay.records import Blob, Body, CheckpointRecord
from inspector.sources.sql.database import Database, Row, Table, blob_sql

# Subtracting from a damaged, scalar value would fail the whole query.
_WITHOUT_VERSIONS_SEEN = (
    "(CASE jsonb_typeof(checkpoint) WHEN 'object' THEN checkpoint - 'versions_seen' ELSE checkpoint END)"
)
_BlobKey = tuple[str, str, str, str]  # thread, namespace, channel, version


class PostgresLayout:
    def __init__(
        self, database: Database, checkpoints: Table, blobs: Table, writes: Table | None, *, of_agent_server: bool
    ) -> None:
        self.database = database
        self.checkpoints = checkpoints
        self.blobs = blobs
        self.writes = writes
        self.shallow = not checkpoints.has("checkpoint_id")
        self.of_agent_server = of_agent_server
        self._indexed_id = "(checkpoint->>'id')" if self.shallow else "checkpoint_id"
        # PostgreSQL has no `min` or `max` of UUIDs.
        is_uuid = checkpoints.columns.get("checkpoint_id") == "uuid"
        self.id_sql = "CAST(checkpoint_id AS text)" if is_uuid else self._indexed_id

    @property
    def blob_columns(self) -> Sequence[tuple[Table, str]]:
        return [(table, "blob") for table in (self.blobs, self.writes) if table]

    def select(
        self, where: str, parameters: Sequence[Any], channels: Sequence[str] | None, limit: int | None = None
    ) -> list[CheckpointRecord]:
        content_sql = "checkpoint" if channels is None else _WITHOUT_VERSIONS_SEEN
        rows = self.database.query(
            f"SELECT thread_id, checkpoint_ns, {self._indexed_id},"
            f" {'NULL' if self.shallow else 'parent_checkpoint_id'},"
            f" {content_sql}::text, convert_to(metadata::text, 'UTF8')"
            f" FROM {self.checkpoints.sql} WHERE {where} ORDER BY 3 DESC LIMIT ?",
            [*parameters, limit],
        )
        contents = [_content(row[4]) for row in rows]
        wanted = [
            {
                channel: (row[0], row[1], channel, "" if self.shallow else str(version))
                for channel, version in content["channel_versions"].items()
                if channels is None or channel in channels
            }
            if content
            else {}
            for row, content in zip(rows, contents, strict=True)
        ]
        blobs = self._blobs({key for keys in wanted for key in keys.values()})
        selected = []
        for row, content, keys in zip(rows, contents, wanted, strict=True):
            body: Blob | Body = Blob("json", row[4].encode())
            if content:
                # A snapshot leaves `true` inline, and its value in a blob, so blobs win.
                values = content["channel_values"] | {name: blobs[key] for name, key in keys.items() if key in blobs}
                body = Body(content.get("ts"), content["channel_versions"], values, content.get("versions_seen"))
            selected.append(CheckpointRecord(row[0], row[1], row[2], row[3] or None, body, row[5]))
        return selected

    def outline(self, where: str, parameters: Sequence[Any], channels: Sequence[str]) -> list[Row]:
        same_version = "" if self.shallow else " AND b.version = c.checkpoint->'channel_versions'->>k.channel"
        blobs = (
            f"SELECT sum(length(b.blob)) FROM unnest(?::text[]) k(channel), {self.blobs.sql} b WHERE b.channel ="
            f" k.channel AND b.thread_id = c.thread_id AND b.checkpoint_ns = c.checkpoint_ns{same_version}"
        )
        return self.database.query(
            f"SELECT checkpoint_ns, {self._indexed_id}, {'NULL' if self.shallow else 'parent_checkpoint_id'},"
            f" pg_column_size(checkpoint) + coalesce(({blobs}), 0) FROM {self.checkpoints.sql} c WHERE {where}",
            [list(channels), *parameters],
        )

    def _blobs(self, keys: set[_BlobKey]) -> dict[_BlobKey, Blob]:
        if not keys:
            return {}
        same_version = "" if self.shallow else " AND b.version = k.version"
        thread = "k.thread_id::uuid" if self.blobs.columns["thread_id"] == "uuid" else "k.thread_id"
        rows = self.database.query(
            f"SELECT k.*, {blob_sql('b.blob', 'b.type', 'b.blob')}"
            " FROM unnest(?::text[], ?::text[], ?::text[], ?::text[]) k(thread_id, checkpoint_ns, channel, version),"
            f" LATERAL (SELECT type, blob FROM {self.blobs.sql} b WHERE b.thread_id = {thread}"
            f" AND b.checkpoint_ns = k.checkpoint_ns AND b.channel = k.channel{same_version} LIMIT 1) b"
            " WHERE b.type <> 'empty'",
            [list(column) for column in zip(*keys, strict=True)],
        )
        return {row[:4]: Blob(row[4], row[5]) for row in rows}


def _content(text: str) -> dict[str, Any] | None:
    """None for what isn't a checkpoint; the decoder then says why."""
    try:
        content = load_json(text)
    except UnreadableError:
        return None
    if not isinstance(content, dict):
        return None
    for field in ("channel_versions", "channel_values"):
        content[field] = content.get(field) or {}
        if not isinstance(content[field], dict):
            return None
    return content
