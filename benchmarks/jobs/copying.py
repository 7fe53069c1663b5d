"""Copying the whole Store into an empty one, preview and undo file included, beside the library's batched `put`."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import inspector
from benchmarks.harness import Bench, Figure, in_new_process, peak_bytes

ORDER = 125

_PUTS_PER_BATCH = 1_000


def set_up(kind: str, folder: Path, url: str | None) -> str:
    from tests.cleanup.stores import open_bench

    with open_bench(kind, folder, url) as bench:
        return str(bench.source)


def ours(source: str, target: str) -> tuple[float, int, float]:
    with inspector.open(source) as memory:
        started = time.perf_counter()
        copied = memory.copy((), into=target).apply().copied
        return time.perf_counter() - started, copied, peak_bytes() / 1e6


def theirs(source: str, target: str) -> tuple[float, int, float]:
    """Only its puts are timed, while our time includes reading the source twice."""
    from langgraph.store.base import PutOp
    from langgraph.store.postgres import PostgresStore
    from langgraph.store.sqlite import SqliteStore

    kind = PostgresStore if "://" in source else SqliteStore
    with kind.from_conn_string(source) as old, kind.from_conn_string(target) as new:
        items = old.search((), limit=10**9, refresh_ttl=False)
        started = time.perf_counter()
        puts = (PutOp(item.namespace, item.key, item.value) for item in items)
        while batch := list(islice(puts, _PUTS_PER_BATCH)):
            new.batch(batch)
        return time.perf_counter() - started, len(items), 0


def measure(bench: Bench) -> Iterator[Figure]:
    if not bench.with_library:
        return
    best = []
    with ExitStack() as stack:
        server = None
        if bench.database == "postgres":
            from tests.support.postgres import PostgresServer

            server = stack.enter_context(PostgresServer())
        for side in (ours, theirs):
            runs = []
            for _ in range(min(bench.repeat, 3)):
                with tempfile.TemporaryDirectory(prefix="inspector-benchmarks-") as folder:
                    target = in_new_process(set_up, bench.database, Path(folder), server and server.create_database())
                    runs.append(in_new_process(side, bench.sources[1], target))
            best.append(min(runs))
    (seconds, copied, megabytes), (reference, put, _) = best
    assert copied == put, f"We copy {copied} items, and the library puts {put}."
    ratio = reference / seconds
    yield Figure("Copy the Store, with undo", seconds, reference, f"{ratio:.2f}×", "≥ 1×", ratio >= 1, megabytes)
