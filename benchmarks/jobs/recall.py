"""Recall over 100,000 vectors of 384 numbers, beside `store.search`. The embedder is the same cheap function."""

import sqlite3
import struct
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import inspector
from benchmarks.harness import Bench, Figure, in_new_process, peak_bytes
from tests.support.embedders import embedder_in, model

ORDER = 120

_VECTORS, _SIZE, _QUESTION = 100_000, 384, "word7 word11"
_CONFIG = f"config = {{'dims': {_SIZE}, 'embed': model('a', {_SIZE}), 'fields': ['text'], 'text_fields': ['text']}}\n"


def _open(kind: str, folder: Path, url: str | None) -> Any:
    from tests.cleanup.stores import open_bench

    index = {"dims": _SIZE, "embed": model("a", _SIZE), "fields": ["text"], "text_fields": ["text"]}
    return open_bench(kind, folder, url, index)


def _rows() -> Iterator[tuple[str, str, str, Any]]:
    """A text's vector is the sum of its words', so 400 words' vectors give all the rest."""
    import numpy as np

    words = np.array(model("a", _SIZE)([f"word{number}" for number in range(400)]))
    for number, chosen in enumerate(np.random.default_rng(1).integers(0, 400, (_VECTORS, 5))):
        value = '{"text": "' + " ".join(f"word{it}" for it in chosen) + '"}'
        yield f"users.u{number % 1000}", f"k{number}", value, words[chosen].sum(axis=0).tolist()


def fill(kind: str, folder: Path, url: str | None) -> str:
    with _open(kind, folder, url) as bench:
        source: str = bench.source
    items = "INSERT INTO store (prefix, key, value) VALUES (?, ?, ?)"
    vectors = "store_vectors (prefix, key, field_name, embedding)"
    if url is None:
        with closing(sqlite3.connect(source)) as connection, connection:
            for prefix, key, value, vector in _rows():
                connection.execute(items, (prefix, key, value.encode()))
                packed = struct.pack(f"{_SIZE}f", *vector)
                connection.execute(f"INSERT INTO {vectors} VALUES (?, ?, 'text', ?)", (prefix, key, packed))
        return source
    import orjson
    import psycopg

    with psycopg.connect(url, autocommit=True) as server:
        # Both sides would use an approximate index alike, and building one takes minutes.
        server.execute("DROP INDEX IF EXISTS store_vectors_embedding_idx")
        with server.cursor().copy("COPY store (prefix, key, value) FROM STDIN") as copy:
            for row in _rows():
                copy.write_row(row[:3])
        with server.cursor().copy(f"COPY {vectors} FROM STDIN") as copy:
            for prefix, key, _, vector in _rows():
                copy.write_row((prefix, key, "text", orjson.dumps(vector).decode()))
        server.execute("VACUUM ANALYZE")
    return source


def _best(search: Any, repeat: int) -> tuple[float, list[str], float]:
    """The first search loads the embedder, and isn't counted."""
    keys, runs = [hit.key for hit in search()], []
    for _ in range(repeat):
        started = time.perf_counter()
        search()
        runs.append(time.perf_counter() - started)
    return min(runs), keys, peak_bytes() / 1e6


def ours(source: str, folder: Path, repeat: int) -> tuple[float, list[str], float]:
    embedder = inspector.Embedder(embedder_in(folder, "config", _CONFIG), allow_unprotected=True)
    with inspector.open(source) as memory:
        return _best(lambda: memory.recall(_QUESTION, embedder, "users").hits, repeat)


def theirs(kind: str, folder: Path, url: str | None, repeat: int) -> tuple[float, list[str], float]:
    with _open(kind, folder, url) as bench:
        return _best(lambda: bench.store.search(("users",), query=_QUESTION, refresh_ttl=False), repeat)


def measure(bench: Bench) -> Iterator[Figure]:
    if not bench.with_library:
        return
    with ExitStack() as stack:
        folder, url = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="inspector-benchmarks-"))), None
        if bench.database == "postgres":
            from tests.support.postgres import PostgresServer

            url = stack.enter_context(PostgresServer()).create_database()
        source = in_new_process(fill, bench.database, folder, url)
        seconds, keys, megabytes = in_new_process(ours, source, folder, bench.repeat)
        reference, expected, _ = in_new_process(theirs, bench.database, folder, url, bench.repeat)
    assert keys == expected, f"We recall {keys}, and the library {expected}."
    ratio = reference / seconds
    yield Figure("Recall over 100,000 vectors", seconds, reference, f"{ratio:.2f}×", "≥ 1×", ratio >= 1, megabytes)
