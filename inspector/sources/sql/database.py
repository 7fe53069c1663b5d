"""What the SQL adapters need from a database."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from inspector.formats.blobs import UNREAD, size_limit

Row = tuple[Any, ...]

_ITEMS_IN_FIRST_READ = 64
_BYTES_PER_READ = 16_000_000
_ROWS_SAMPLED = 32


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@dataclass(frozen=True, slots=True)
class Table:
    """`schema` is None in SQLite. `columns` maps each name to its type."""

    schema: str | None
    name: str
    columns: Mapping[str, str]

    @property
    def sql(self) -> str:
        return ".".join(quoted(part) for part in (self.schema, self.name) if part is not None)

    def has(self, *columns: str) -> bool:
        return all(column in self.columns for column in columns)


class Database(Protocol):
    """A connection that can't write, and that holds no lock between queries."""

    uuid_columns: Collection[str]
    """The checkpointer's id columns that are of type `uuid`. They are read as text, and compared as they are."""

    @property
    def dialect(self) -> Literal["sqlite", "postgres"]: ...

    @property
    def address(self) -> str:
        """The absolute path, or the connection string with any password in it."""

    @property
    def label(self) -> str: ...

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        """All rows of one statement. Parameters are marked `?` in both dialects."""

    def one_of(self, column: str, values: Sequence[str]) -> tuple[str, list[Any]]:
        """A condition that the column is among the values, however many, and its parameters."""

    def tables(self) -> list[Table]: ...

    def stamp(self) -> Hashable: ...

    def close(self) -> None: ...


def among_keys(database: Database, names: Sequence[str], keys: Sequence[tuple[str, ...]]) -> tuple[str, list[Any]]:
    """A condition that the key columns hold one of these keys, answered from the primary key's index."""
    columns = ", ".join(names)
    if database.dialect == "postgres":
        arrays = ", ".join("?::uuid[]" if name in database.uuid_columns else "?::text[]" for name in names)
        return f"({columns}) IN (SELECT * FROM unnest({arrays}))", [list(part) for part in zip(*keys, strict=True)]
    values = ", ".join([f"({', '.join('?' * len(names))})"] * len(keys))
    return f"({columns}) IN (SELECT * FROM (VALUES {values}))", [part for key in keys for part in key]


def unless_huge(column: str, usual: str, otherwise: str = "NULL") -> str:
    """The expression `usual`, unless the column is past this process's limit. A blob is measured without being read."""
    limit = size_limit()
    return usual if limit is None else f"CASE WHEN length({column}) > {limit:d} THEN {otherwise} ELSE {usual} END"


def blob_sql(column: str, kind: str, data: str) -> str:
    """The two columns of a `Blob`. One that is too large comes without data, and with a kind that says so."""
    unread = f"'{UNREAD}' || length({column})"
    return f"{unless_huge(column, kind, unread)}, {unless_huge(column, data)}"


def rows_that_fit(before: Sequence[Row]) -> int:
    """How many rows the next read may take, to judge by the size of those before: values can be megabytes each."""
    sample = before[:: len(before) // _ROWS_SAMPLED + 1]
    size = sum(len(cell) for row in sample for cell in row if isinstance(cell, bytes))
    return max(1, _BYTES_PER_READ * len(sample) // (size + 1)) if sample else _ITEMS_IN_FIRST_READ


def key_text(cell: str | bytes) -> str:
    """SQLite takes bytes in a text column too."""
    return cell if isinstance(cell, str) else cell.decode(errors="replace")
