"""JSON text as a Store's database gives it back."""

from inspector.sources.sql.database import Database


def as_stored(database: Database, text: str) -> str:
    """SQLite keeps the text. PostgreSQL's `jsonb` sorts the fields and respells the numbers."""
    return text if database.dialect == "sqlite" else str(database.query("SELECT ?::text::jsonb::text", [text])[0][0])
