"""Opening a SQLite file."""

from pathlib import Path

from inspector.sources.adapter import Adapter, DatabaseContents, OpenRequest
from inspector.sources.sql.detect import open_tables
from inspector.sources.sqlite.database import SqliteDatabase
from inspector.sources.sqlite.files import is_sqlite


class SqliteAdapter(Adapter):
    def recognises(self, path: Path) -> bool:
        return is_sqlite(path.resolve())

    def open(self, request: OpenRequest) -> DatabaseContents:
        database = SqliteDatabase(Path(request.address), request.cancellation)
        request.on_close(database.close)
        return open_tables(database, request)
