"""Times spelled the way that each Store spells them, so that the agent reads an edit as one of its own."""

from datetime import datetime

from inspector.sources.sql.store import SqlStore


def expiry_value(moment: datetime) -> str:
    """With a space, never a T: SQLite compares these as text."""
    return moment.isoformat(" ", "microseconds")


def time_value(store: SqlStore, moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}" if store.database.dialect == "sqlite" else moment.isoformat()
