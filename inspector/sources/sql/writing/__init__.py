"""Changing a SQL Store or saver. Each is reached by name, from `sources/writable/opening.py`."""

from inspector.sources.sql.writing.store import WritableSqlStore as writable_store
from inspector.sources.sql.writing.threads import WritableSqlCheckpoints as writable_checkpoints

__all__ = ["writable_checkpoints", "writable_store"]
