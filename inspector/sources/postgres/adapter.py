"""PostgreSQL's addresses, and logging in."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from inspector.model.credentials import CredentialError
from inspector.model.errors import InspectorError, LoginError, SourceError
from inspector.settings import libpq
from inspector.sources.adapter import Adapter, DatabaseContents, OpenRequest

if TYPE_CHECKING:
    from inspector.sources.sql.database import Database


class PostgresAdapter(Adapter):
    def clean(self, url: str) -> str:
        return libpq.clean_url(url.partition("://")[2])

    def label(self, address: str) -> str:
        return libpq.label(address)

    def account(self, address: str) -> str:
        found = libpq.effective(address)
        # `hostaddr` decides where the connection really goes, whatever `host` says.
        extras = filter(None, (found["service"], libpq.settings(address).get("hostaddr")))
        return " ".join([f"{found['user']}@{found['host']}:{found['port'] or 5432}/{found['dbname']}", *extras])

    def open(self, request: OpenRequest) -> DatabaseContents:
        from inspector.sources.sql.detect import open_tables

        return open_tables(_log_in(request), request)

    def choices(self, request: OpenRequest) -> tuple[Sequence[str], Sequence[str]]:
        from inspector.sources.sql.detect import candidates, survey

        database = _log_in(request)
        schemas, tables = [entry.schema for entry in survey(database) if entry.schema], []
        with suppress(InspectorError):  # Until a schema is chosen, its tables aren't known.
            tables = [table.name for table in candidates(database, request.connection.schema, [])[1]]
        return schemas, tables


def _log_in(request: OpenRequest) -> "Database":
    from inspector.sources.postgres.database import PostgresDatabase

    database = PostgresDatabase(request.address, request.cancellation)
    request.on_close(database.close)
    try:
        database.query("SELECT 1")
    except CredentialError as error:
        error.source = request.source
        raise
    except SourceError as error:
        raise LoginError(str(error)) from None
    return database
