"""Finding a checkpointer and a Store among a database's tables, by their columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspector.model.errors import ChoiceError, SourceError
from inspector.model.language import tr
from inspector.sources.adapter import DatabaseContents, OpenRequest
from inspector.sources.postgres.layout import PostgresLayout
from inspector.sources.postgres.search_path import read_search_path
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.database import Database, Table
from inspector.sources.sql.rows import Layout
from inspector.sources.sql.store import SqlStore
from inspector.sources.sqlite.layout import SqliteLayout

_CHECKPOINT_COLUMNS = ("thread_id", "checkpoint_ns", "checkpoint", "metadata")
_WRITE_COLUMNS = ("thread_id", "checkpoint_ns", "checkpoint_id", "task_id", "idx", "channel", "type")
_BLOB_COLUMNS = ("thread_id", "checkpoint_ns", "channel", "type", "blob")
_STORE_COLUMNS = ("prefix", "key", "value", "created_at", "updated_at")


@dataclass(frozen=True)
class SchemaContents:
    """What one schema holds."""

    schema: str | None
    layout: Layout | None
    stores: tuple[Table, ...]


def survey(database: Database, tables: Sequence[Table] | None = None) -> list[SchemaContents]:
    """Every schema with a checkpointer or a Store. Raises if there is none."""
    tables = database.tables() if tables is None else tables
    found = []
    for schema in dict.fromkeys(table.schema for table in tables):
        here = [table for table in tables if table.schema == schema]
        layout, stores = _layout(database, here), tuple(table for table in here if _is_store(database, table))
        if layout or stores:
            found.append(SchemaContents(schema, layout, stores))
    if found:
        return found
    if any(table.has("thread_id", "thread_ts") for table in tables):
        raise _too_old(database)
    raise SourceError(
        tr("{0} has no LangGraph tables; give the database that your checkpointer or Store writes to.").format(
            database.label
        )
    )


def open_tables(database: Database, request: OpenRequest) -> DatabaseContents:
    layout, table = choose(database, request.connection.schema, request.connection.store_table, request.notes)
    checkpoints = SqlCheckpoints(layout, request.aes_key(), request.cancellation) if layout else None
    return DatabaseContents(checkpoints, SqlStore(database, table) if table else None)


def choose(
    database: Database, schema: str | None, store_table: str | None, warnings: list[str]
) -> tuple[Layout | None, Table | None]:
    """The one checkpointer and the one Store that fit. They may be in different schemas."""
    layouts, stores = candidates(database, schema, warnings)
    if layouts:
        columns = layouts[0].checkpoints.columns
        database.uuid_columns = {name for name in ("thread_id", "checkpoint_id") if columns.get(name) == "uuid"}
    names = ", ".join(repr(table.name) for table in stores)
    if store_table is not None and stores:
        stores = [table for table in stores if table.name == store_table]
        if not stores:
            raise SourceError(
                tr("{0} has no Store table {1!r}; it has {2}.").format(database.label, store_table, names)
            )
    if len(stores) > 1:
        # The third-party Store makes its table as soon as it is constructed, so empty ones are often left over.
        stores = [table for table in stores if database.query(f"SELECT 1 FROM {table.sql} LIMIT 1")] or stores[:1]
    if len(stores) > 1:
        raise ChoiceError(
            tr("{0} has several Store tables; choose one of {1} with --store-table.").format(database.label, names),
            "store_table",
        )
    return layouts[0] if layouts else None, stores[0] if stores else None


def candidates(database: Database, schema: str | None, warnings: list[str]) -> tuple[list[Layout], list[Table]]:
    """At most one checkpointer, and the Store tables: those in `schema`, or else those on the search path."""
    tables = database.tables()
    found = survey(database, tables)
    if database.dialect == "sqlite":
        return _contents(found)
    if schema is None:
        return _by_search_path(database, tables, found, warnings)
    if chosen := [entry for entry in found if entry.schema == schema]:
        return _contents(chosen)
    raise SourceError(
        tr("Schema {0!r} of {1} has no LangGraph tables; try {2}.").format(schema, database.label, _names(found))
    )


def _by_search_path(
    database: Database, tables: Sequence[Table], found: Sequence[SchemaContents], warnings: list[str]
) -> tuple[list[Layout], list[Table]]:
    """What an agent at this address gets. Only where nobody has set a path are other schemas considered."""
    path = read_search_path(database)
    visible = path.visible(tables)
    layouts = list(filter(None, [_layout(database, visible)]))
    stores = [table for table in visible if _is_store(database, table)]
    if not path.is_default:
        if layouts or stores:
            return layouts, stores
        raise ChoiceError(
            tr(
                "The search path {0!r} of {1} leads to no LangGraph tables that this role may use; correct it, or"
                " choose {2} with --schema."
            ).format(path.setting, database.label, _names(found))
        )
    # Agents often set the path in their code, so the default one doesn't tell which of several schemas is meant.
    on_path = [*(layout.checkpoints for layout in layouts), *stores]
    layouts, stores = _contents(found)
    if len(layouts) > 1 or len({table.schema for table in stores}) > 1:
        raise ChoiceError(
            tr("{0} has LangGraph tables in several schemas; choose {1} with --schema.").format(
                database.label, _names(found)
            )
        )
    opened = [*(layout.checkpoints for layout in layouts), *stores]
    for schema in dict.fromkeys(table.schema for table in opened if table not in on_path):
        warnings.append(
            tr("No search path is set, so schema {0!r} is open: no other schema of {1} has its tables.").format(
                schema, database.label
            )
        )
    return layouts, stores


def _contents(found: Sequence[SchemaContents]) -> tuple[list[Layout], list[Table]]:
    return [entry.layout for entry in found if entry.layout], [table for entry in found for table in entry.stores]


def _layout(database: Database, tables: Sequence[Table]) -> Layout | None:
    def named(name: str, columns: Sequence[str]) -> Table | None:
        return next((table for table in tables if table.name == name and table.has(*columns)), None)

    checkpoints = named("checkpoints", _CHECKPOINT_COLUMNS)
    if checkpoints is None:
        return None
    if database.dialect == "sqlite":
        if not checkpoints.has("checkpoint_id", "parent_checkpoint_id", "type"):
            return None
        return SqliteLayout(database, checkpoints, named("writes", (*_WRITE_COLUMNS, "value")))
    blobs = named("checkpoint_blobs", _BLOB_COLUMNS)
    writes = named("checkpoint_writes", (*_WRITE_COLUMNS, "blob"))
    served = bool(named("thread", ("thread_id", "status")) and named("run", ("run_id", "thread_id")))
    return PostgresLayout(database, checkpoints, blobs, writes, of_agent_server=served) if blobs else None


def _is_store(database: Database, table: Table) -> bool:
    if not table.has(*_STORE_COLUMNS):
        return False
    return table.name == "store" if database.dialect == "sqlite" else table.columns["value"] in ("json", "jsonb")


def _names(found: Sequence[SchemaContents]) -> str:
    return tr(" or ").join(repr(entry.schema) for entry in found)


def _too_old(database: Database) -> SourceError:
    return SourceError(
        tr(
            "{0} has the mid-2024 thread_ts layout, which is not supported; open a database"
            " written by LangGraph 0.2 or later."
        ).format(database.label)
    )
