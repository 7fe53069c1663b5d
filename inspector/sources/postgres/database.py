"""A read-only PostgreSQL connection that is safe behind a transaction pooler."""

import os
import re
import threading
from collections.abc import Collection, Hashable, Sequence
from itertools import count
from typing import Any, Literal
from uuid import UUID

import psycopg
from psycopg import pq
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict

from inspector.model.credentials import CredentialError
from inspector.model.errors import BadInputError, SourceError
from inspector.model.language import tr
from inspector.model.secrets import MASK, mask_address
from inspector.settings import libpq
from inspector.sources.cancellation import Cancellation
from inspector.sources.postgres.watched_connection import StalledError, WatchedConnection
from inspector.sources.sql.database import Row, Table

# Used unless the address or a variable sets them. Keepalives notice a server that vanished in the middle of a query.
_DEFAULTS = {
    "application_name": "memory-inspector",
    "client_encoding": "utf8",
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
}
_VARIABLES = {"application_name": "PGAPPNAME", "connect_timeout": "PGCONNECT_TIMEOUT"}
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MARK_OR_QUOTED = re.compile(r"""\?|"[^"]*"|'[^']*'""")


def numbered(sql: str) -> str:
    """Turn each `?` outside quotes into `$1`, `$2`, ..."""
    numbers = count(1)
    return _MARK_OR_QUOTED.sub(lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], sql)


class _UuidAsText(Loader):
    format = pq.Format.BINARY

    def load(self, data: Any) -> str:
        return str(UUID(bytes=bytes(data)))


class PostgresDatabase:
    dialect: Literal["postgres"] = "postgres"

    def __init__(self, address: str, cancellation: Cancellation) -> None:
        try:
            self._settings = conninfo_to_dict(libpq.without_search_path(address))
        except (psycopg.Error, ValueError):
            # libpq's own message repeats the address, password included.
            raise BadInputError(
                tr(
                    "{0} is not a valid PostgreSQL address; write"
                    " postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with special characters"
                    " percent-encoded."
                ).format(mask_address(address))
            ) from None
        self.address = address
        self.label = libpq.label(address)
        self.uuid_columns: Collection[str] = ()
        self._cancellation = cancellation
        self._lock = threading.RLock()
        self._connection: WatchedConnection | None = None

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        if any(isinstance(parameter, str) and "\0" in parameter for parameter in parameters):
            return []  # PostgreSQL's text can't hold it, so it equals nothing that is stored.
        with self._lock:
            while True:
                self._cancellation.check()
                reused = self._connection is not None
                try:
                    return self._read(numbered(sql), parameters)
                except UnicodeEncodeError:
                    return []  # A parameter that isn't valid text equals nothing that is stored.
                except psycopg.Error as error:
                    if isinstance(error, psycopg.errors.InvalidTextRepresentation) and "uuid" in str(error):
                        return []  # A parameter that is no UUID equals nothing in a column of them.
                    lost = self._connection is None or self._connection.closed
                    if lost:
                        self.close()
                    self._cancellation.check()
                    # A connection kept from before a restart fails once; reading again is harmless.
                    if not (lost and reused) or isinstance(error, StalledError):
                        raise self.explain(error) from None

    def one_of(self, column: str, values: Sequence[str]) -> tuple[str, list[Any]]:
        if column in self.uuid_columns:
            return f"{column} = ANY(?)", [list(filter(_UUID.fullmatch, values))]
        return f"{column} = ANY(?::text[])", [[value for value in values if "\0" not in value]]

    def tables(self) -> list[Table]:
        # The catalogue, unlike information_schema, also lists tables that this role may not read.
        rows = self.query(
            "SELECT n.nspname::text, c.relname::text, a.attname::text, t.typname::text FROM pg_catalog.pg_class c"
            " JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace"
            " JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped"
            " JOIN pg_catalog.pg_type t ON t.oid = a.atttypid"
            " WHERE c.relkind IN ('r', 'p', 'v', 'f') AND NOT c.relispartition"
            " AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' ORDER BY 1, 2, a.attnum"
        )
        columns: dict[tuple[str, str], dict[str, str]] = {}
        for schema, table, column, kind in rows:
            columns.setdefault((schema, table), {})[column] = kind
        return [Table(schema, name, found) for (schema, name), found in columns.items()]

    def stamp(self) -> Hashable:
        stamp: str = self.query("SELECT txid_current_snapshot()::text")[0][0]
        return stamp

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def connect(self) -> WatchedConnection:
        defaults = {key: value for key, value in _DEFAULTS.items() if not os.environ.get(_VARIABLES.get(key, ""))}
        connection = WatchedConnection.open(defaults | self._settings, self._cancellation)
        connection.adapters.register_loader("uuid", _UuidAsText)
        connection.read_only = True
        return connection

    def explain(self, error: psycopg.Error) -> SourceError:
        said = str(error).strip().partition("\n")[0].rpartition("FATAL:")[2].strip()
        if password := self._settings.get("password"):
            said = re.sub(rf"(?<!\w){re.escape(str(password))}(?=@)", MASK, said)
        where = f"PostgreSQL ({self.label})"
        if isinstance(error, StalledError):
            return SourceError(
                tr("{0} has stopped answering; check the server and the network, then try again.").format(where)
            )
        if "password authentication failed" in said or "SASL authentication failed" in said:
            said = tr("{0} refused the password; check the user name and the password.")
            return CredentialError(said.format(where), label=self.label, refused=True)
        if "no password supplied" in said:
            said = tr("{0} wants a password; put it in the URL, in PGPASSWORD or in ~/.pgpass.")
            return CredentialError(said.format(where), label=self.label)
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            return SourceError(
                tr("{0} says {1}; grant this role USAGE on the schema and SELECT on its tables.").format(where, said)
            )
        if "does not exist" in said or "pg_hba.conf" in said:
            return SourceError(tr("{0} says {1}; check the address.").format(where, said))
        if isinstance(error, psycopg.OperationalError) and not isinstance(error, psycopg.errors.QueryCanceled):
            reason = said.rpartition("failed: ")[2].rstrip(".")
            return SourceError(
                tr("Can't reach {0}: {1}; check that it is running, and its host and port.").format(where, reason)
            )
        return SourceError(tr("Can't read from {0}: {1}.").format(where, said))

    def _read(self, sql: str, parameters: Sequence[Any]) -> list[Row]:
        if self._connection is None:
            self._connection = self.connect()
        return self._connection.read(sql, parameters)
