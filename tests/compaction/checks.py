"""What the library reads, and what the tables hold."""

import inspector
from tests.support.agents import config


def rows(storage):
    """Every row of the saver's tables, in one order."""
    tables = ("checkpoints", "writes")
    if storage.kind != "sqlite":
        tables = ("checkpoints", "checkpoint_writes", "checkpoint_blobs")
    found = [row for table in tables for row in storage.saver.conn.execute(f"SELECT * FROM {table}").fetchall()]
    return sorted(map(repr, found))


def state(graph, thread="t", at=None):
    now = graph.get_state(config(thread, at))
    return now.values, now.next, now.interrupts, now.config["configurable"]["checkpoint_id"]


def compact(storage, *threads, **options):
    with inspector.open(*storage.sources) as memory:
        return memory.compact(threads, **options).apply()


def undo(storage, change_id):
    with inspector.open(storage.checkpoints_source) as memory:
        return memory.undo(change_id).apply()


def reasons(compaction):
    return {thread.thread_id: thread.reason for thread in compaction.skipped}
