"""Whole commands on 20,000 users, in CPU time, beside a script that only unpacks every row. On SQLite."""

import secrets
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing

from benchmarks.harness import Bench, Figure, run_command, run_python, shaped
from benchmarks.shape import USERS

ORDER = 130

_CHANGED = 10
_UNPACK = """
import sqlite3, sys, ormsgpack

def unpack(code, data):
    return ormsgpack.unpackb(data, ext_hook=unpack, option=ormsgpack.OPT_NON_STR_KEYS)

for column, table in (("checkpoint", "checkpoints"), ("value", "writes")):
    for (data,) in sqlite3.connect(sys.argv[1]).execute(f"SELECT {column} FROM {table} WHERE type = 'msgpack'"):
        unpack(0, data)
"""


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.database != "sqlite" or not bench.with_library:
        return
    users = max(_CHANGED, round(USERS * min(bench.scale, 1)))
    sources = shaped(bench, "users", users).sources
    for name in ("doctor", "users", "writes"):
        with tempfile.TemporaryDirectory() as home:
            for when, at_most in (("first time", 6), ("again", 1)):
                _change_threads(sources[0])
                script = min(run_python("-c", _UNPACK, sources[0]).cpu_seconds for _ in range(min(bench.repeat, 2)))
                run = run_command(name, *sources, home=home)
                assert len(run.answer) == users, f"`{name}` gave {len(run.answer)} rows for {users} users."
                title, ratio = f"{users:,} users: `{name}`, {when}", run.cpu_seconds / script
                result, target = f"{ratio:.1f} times", f"≤ {at_most}"
                yield Figure(title, run.cpu_seconds, script, result, target, ratio <= at_most, run.megabytes)


def _change_threads(path: str) -> None:
    with closing(sqlite3.connect(path)) as file, file:
        file.execute(
            "UPDATE checkpoints SET metadata = CAST(json_set(CAST(metadata AS TEXT), '$.mark', ?) AS BLOB)"
            " WHERE thread_id IN (SELECT DISTINCT thread_id FROM checkpoints LIMIT ?)",
            [secrets.token_hex(2), _CHANGED],
        )
