"""Lets an agent open its databases at import, while none of them is touched."""

import hashlib
import importlib
import os
import re
import shutil
import sqlite3
import sys
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from ..channel import host
from ..language import tr
from ..system import path_of_uri
from .patching import do_nothing, do_nothing_async
from .paths import real_path

_NO_POSTGRES = "The sandbox has no PostgreSQL: only savers and Stores are stood in for."
_VARIABLES = {"dbname": "PGDATABASE"} | {
    name: f"PG{name.upper()}" for name in ("host", "hostaddr", "port", "user", "password", "options", "sslmode")
}
_CHANGES_DATA = re.compile(r"\s*(insert|update|delete|replace|create|drop|alter|truncate|merge)\b", re.IGNORECASE)


def install(folder: str) -> None:
    copy_sqlite_files(folder)
    for name, disconnect in DRIVERS.items():
        try:
            driver = importlib.import_module(name)
        except ImportError:
            continue  # It is missing, or lacks libpq, so the agent can't use it either.
        disconnect(driver)


def _report(target: str, statement: object, outcome: str) -> None:
    if found := _CHANGES_DATA.match(str(statement)):
        host.send("other", target=f"{target} ({found[1].upper()})", path=None, outcome=outcome, **host.author())


def sqlite_file(database: Any) -> str | None:
    name = os.fsdecode(database)
    is_uri = name.startswith("file:")
    path = path_of_uri(name) if is_uri else name
    return None if path in ("", ":memory:") or (is_uri and "mode=memory" in name) else os.path.realpath(path)


def copy_sqlite_files(folder: str) -> None:
    """A connection gets a private copy of its file, or an empty database if the sandbox can't see the file."""
    connect = sqlite3.connect
    os.makedirs(folder, exist_ok=True)

    def connect_to_copy(database: Any, *args: Any, **options: Any) -> Any:
        if (path := sqlite_file(database)) is None:
            return connect(database, *args, **options)
        copy = os.path.join(folder, hashlib.sha256(os.fsencode(path)).hexdigest())
        for suffix in () if os.path.exists(copy) else ("", "-wal"):
            if os.path.isfile(path + suffix):
                shutil.copyfile(path + suffix, copy + suffix)
        connection, target = connect(copy, *args, **options), tr("SQLite file {0}").format(real_path(path))
        connection.set_trace_callback(lambda statement: _report(target, statement, "ok"))
        return connection

    sqlite3.connect = sqlite3.dbapi2.connect = connect_to_copy


class _Inert:
    """A psycopg connection or cursor that refuses all SQL."""

    closed = broken = False

    def __init__(self, conninfo: Any = "", *_args: Any, **settings: Any) -> None:
        self.conninfo, self.kwargs = conninfo, settings

    def execute(self, statement: object, *_args: Any, **_options: Any) -> Any:
        _report("PostgreSQL", statement, "refused")
        raise sys.modules["psycopg"].OperationalError(_NO_POSTGRES)

    def cursor(self, *_args: Any, **_options: Any) -> Any:
        return self

    def __enter__(self) -> Any:
        return self

    async def __aenter__(self) -> Any:
        return self

    executemany = execute
    transaction = pipeline = cursor
    __exit__ = close = commit = rollback = set_autocommit = do_nothing
    __aexit__ = do_nothing_async


_AsyncInert = type("_AsyncInert", (_Inert,), dict.fromkeys(("close", "commit", "rollback"), do_nothing_async))


def address_of(connection: Any) -> str:
    """The database that a stand-in connection, or a pool, was asked for."""
    conninfo, settings = (it() if callable(it) else it for it in (connection.conninfo, connection.kwargs))
    found = {name: os.environ[variable] for name, variable in _VARIABLES.items() if variable in os.environ}
    found |= sys.modules["psycopg"].conninfo.conninfo_to_dict(conninfo or "")
    found |= {name: value for name, value in (settings or {}).items() if name in _VARIABLES and value is not None}
    return str(sys.modules["psycopg"].conninfo.make_conninfo(**{"dbname": ""} | found))


def _disconnect_psycopg(psycopg: Any) -> None:
    async def connect_async(*args: Any, **options: Any) -> Any:
        return _AsyncInert(*args, **options)

    psycopg.connect = _Inert
    psycopg.Connection.connect = staticmethod(psycopg.connect)
    psycopg.AsyncConnection.connect = staticmethod(connect_async)


def _disconnect_pools(pools: Any) -> None:
    @contextmanager
    def lend(pool: Any, *_args: Any, **_options: Any) -> Any:
        yield _Inert(address_of(pool))

    @asynccontextmanager
    async def lend_async(pool: Any, *_args: Any, **_options: Any) -> Any:
        yield _AsyncInert(address_of(pool))

    for pool, idle, connection in (
        (pools.ConnectionPool, do_nothing, lend),
        (pools.AsyncConnectionPool, do_nothing_async, lend_async),
    ):
        pool._open = do_nothing
        pool.open = pool.wait = pool.close = pool.check = idle
        pool.connection = connection


def _disconnect_psycopg2(psycopg2: Any) -> None:
    def refuse(*_args: Any, **_options: Any) -> None:
        raise psycopg2.OperationalError(_NO_POSTGRES)

    psycopg2.connect = refuse


DRIVERS = {"psycopg": _disconnect_psycopg, "psycopg_pool": _disconnect_pools, "psycopg2": _disconnect_psycopg2}
"""By module. They connect in native code, which nothing else stops where there is no OS sandbox."""
