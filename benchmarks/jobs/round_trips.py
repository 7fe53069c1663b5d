"""How many statements it takes to open a thread, which is what counts when the server is far away."""

from collections.abc import Iterator
from unittest.mock import patch

from benchmarks.harness import Bench, Figure, open_ours
from benchmarks.shape import LONG_THREAD
from inspector.api.threads import thread_files, thread_history, thread_state
from inspector.sources.sql.checkpoints import SqlCheckpoints

ORDER = 90

_MOST = 22  # four for the history, and up to nine each for the files and the state


def _statements(bench: Bench, thread_id: str) -> int:
    with open_ours(bench) as sources:
        assert isinstance(sources.checkpoints, SqlCheckpoints)
        database = sources.checkpoints.layout.database
        with patch.object(database, "query", wraps=database.query) as query:
            for read in (thread_history, thread_files, thread_state):
                read(sources, thread_id)
        return query.call_count


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.database == "postgres":
        short, long = _statements(bench, "thread-00000"), _statements(bench, LONG_THREAD)
        result = f"{short} short, {long} long"
        yield Figure("Queries to open a thread", result=result, target=f"≤ {_MOST}", met=max(short, long) <= _MOST)
