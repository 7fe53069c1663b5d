"""Lets an agent open its databases at import, while none of them is touched."""

import hashlib
import importlib.util
import os
import re
import shutil
import sqlite3
from contextlib import asynccontextmanager, contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

from ..channel import host
from ..language import tr
from .patching import do_nothing, do_nothing_async
from .paths import real_path

_NO_POSTGRES = "The sandbox has no PostgreSQL: only savers and Stores are stood in for."
_CHANGES_DATA = re.compile(r"\s*(insert|update|delete|replace|create|drop|alter|truncate|merge)\b", re.IGNORECASE)


def install(folder: str) -> None:
    _copy_sqlite_files(folder)
    if importlib.util.find_spec("psycopg"):
        _disconnect_psycopg()
    if importlib.util.find_spec("psycopg2"):
        _disconnect_psycopg2()


def _report(target: str, statement: object, outcome: str) -> None:
    if found := _CHANGES_DATA.match(str(statement)):
        host.send("other", target=f"{target} ({found[1].upper()})", path=None, outcome=outcome, **host.author())


def sqlite_file(database: Any) -> str | None:
    name = os.fsdecode(database)
    is_uri = name.startswith("file:")
    path = unquote(urlsplit(name).path) if is_uri else name
    return None if path in ("", ":memory:") or (is_uri and "mode=memory" in name) else os.path.realpath(path)


def _copy_sqlite_files(folder: str) -> None:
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


def _disconnect_psycopg2() -> None:
    """It connects in native code, which nothing else stops where there is no OS sandbox."""
    try:
        psycopg2: Any = importlib.import_module("psycopg2")
    except ImportError:
        return

    def refuse(*_args: Any, **_options: Any) -> None:
        raise psycopg2.OperationalError(_NO_POSTGRES)

    psycopg2.connect = refuse


def _disconnect_psycopg() -> None:
    try:
        psycopg: Any = importlib.import_module("psycopg")
    except ImportError:
        return  # It lacks libpq, so the agent can't use it either.

    class Inert:
        """A connection or cursor that refuses all SQL."""

        closed = broken = False

        def execute(self, statement: object, *_args: Any, **_options: Any) -> Any:
            _report("PostgreSQL", statement, "refused")
            raise psycopg.OperationalError(_NO_POSTGRES)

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

    async_inert = type("Inert", (Inert,), dict.fromkeys(("close", "commit", "rollback"), do_nothing_async))

    async def connect_async(*_args: Any, **_options: Any) -> Any:
        return async_inert()

    psycopg.connect = lambda *_args, **_options: Inert()
    psycopg.Connection.connect = staticmethod(psycopg.connect)
    psycopg.AsyncConnection.connect = staticmethod(connect_async)
    if not importlib.util.find_spec("psycopg_pool"):
        return
    pools = importlib.import_module("psycopg_pool")

    @contextmanager
    def lend(*_args: Any, **_options: Any) -> Any:
        yield Inert()

    @asynccontextmanager
    async def lend_async(*_args: Any, **_options: Any) -> Any:
        yield async_inert()

    for pool, idle, connection in (
        (pools.ConnectionPool, do_nothing, lend),
        (pools.AsyncConnectionPool, do_nothing_async, lend_async),
    ):
        pool._open = do_nothing
        pool.open = pool.wait = pool.close = pool.check = idle
        pool.connection = connection
