"""The schemas in which PostgreSQL looks for a table that is named without one, as LangGraph names its own."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspector.settings import libpq
from inspector.sources.sql.database import Database, Table

# A configuration file may merely repeat the default.
_OF_THE_SESSION = (
    "SELECT setting, current_schemas(false)::text[], setting = boot_val AND source IN ('default', 'configuration file')"
    " FROM pg_catalog.pg_settings WHERE name = 'search_path'"
)
# It lasts for this one transaction, so nothing leaks into a pool.
_OF_THE_ADDRESS = (
    "SELECT setting, current_schemas(false)::text[], false"
    " FROM (SELECT set_config('search_path', ?, true) AS setting OFFSET 0) given"
)


@dataclass(frozen=True)
class SearchPath:
    """`schemas` are those of the `setting` that exist and that this role may use, in order."""

    setting: str
    schemas: tuple[str, ...]
    is_default: bool

    def visible(self, tables: Sequence[Table]) -> list[Table]:
        """Of each name, the first table on the path. It hides the later ones, whatever its columns."""
        found: dict[str, Table] = {}
        for schema in self.schemas:
            for table in tables:
                if table.schema == schema:
                    found.setdefault(table.name, table)
        return list(found.values())


def read_search_path(database: Database) -> SearchPath:
    """The server resolves it, so `$user`, quoting, `PGOPTIONS`, service files and a role's own setting all count."""
    given = libpq.search_path(database.address)
    rows = database.query(_OF_THE_SESSION) if given is None else database.query(_OF_THE_ADDRESS, [given])
    setting, schemas, is_default = rows[0] if rows else (given, (), False)
    return SearchPath(setting, tuple(schemas), is_default)
