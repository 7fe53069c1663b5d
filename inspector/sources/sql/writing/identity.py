"""Telling one database from another, whatever address reaches it."""

from pathlib import Path

from inspector.settings import libpq
from inspector.sources.sql.database import Database, Table


def identity(database: Database, table: Table) -> str:
    """Holds no password. A SQLite file is its real path; a PostgreSQL database is its cluster and its number."""
    if database.dialect == "sqlite":
        return f"sqlite:{Path(database.address).as_uri()}:{table.name}"
    number, may_ask = database.query(
        "SELECT oid::bigint, has_function_privilege('pg_catalog.pg_control_system()', 'EXECUTE')"
        " FROM pg_catalog.pg_database WHERE datname = current_database()"
    )[0]
    asking = "SELECT system_identifier FROM pg_catalog.pg_control_system()"
    # Undo files keep this, so it is never translated.
    cluster = database.query(asking)[0][0] if may_ask else libpq.label(database.address, str)
    return f"postgres:{cluster}:{number}:{table.sql}"


def full_name(database: Database, table: Table) -> str:
    """Enough for a person to be sure which database is about to change."""
    return database.address if database.dialect == "sqlite" else f"{database.label} ({table.schema}.{table.name})"


def in_wal_mode(database: Database) -> bool:
    return database.dialect == "sqlite" and database.query("PRAGMA journal_mode")[0][0] == "wal"
