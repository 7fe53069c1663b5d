"""What tracing needs beside a thread's log: its summaries and memory, and the threads running at a time."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from inspector.formats.blobs import UnreadableError
from inspector.model.threads import Thread
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.loaded_memory import loaded_memory
from inspector.sources.sql.rows import Layout, select_writes

SUMMARY_CHANNEL = "_summarization_event"
_GREGORIAN_START = datetime(1582, 10, 15, tzinfo=UTC)


def summary_events(checkpoints: SqlCheckpoints, thread_id: str) -> Iterator[tuple[str, str, Any]]:
    """Each with the checkpoint that it ran from, and its task."""
    writes = select_writes(checkpoints.layout, f"thread_id = ? AND channel = '{SUMMARY_CHANNEL}'", [thread_id])
    for checkpoint_id, rows in writes.items():
        for row in rows:
            try:
                yield checkpoint_id, row.task_id, checkpoints.decoder.value(row)
            except UnreadableError:
                continue


def memory_at(checkpoints: SqlCheckpoints, thread_id: str, head: str) -> dict[str, str]:
    found = loaded_memory(checkpoints.layout, checkpoints.decoder, [Thread(thread_id, head, 0, None)])
    return next((texts for _, texts in found), {})


def threads_active_after(layout: Layout, time: datetime, checkpoints: int) -> list[str]:
    """The threads of the next so many checkpoints, which sort by time since their ids begin with it."""
    ticks = f"{max(time - _GREGORIAN_START, timedelta()) // timedelta(microseconds=1) * 10:015x}"
    rows = layout.database.query(
        f"SELECT CAST(thread_id AS text) FROM {layout.checkpoints.sql}"
        f" WHERE {layout.id_sql} >= ? ORDER BY {layout.id_sql} LIMIT ?",
        [f"{ticks[:8]}-{ticks[8:12]}", checkpoints],
    )
    return list(dict.fromkeys(row[0] for row in rows))
