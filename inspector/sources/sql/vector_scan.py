"""Ranking a SQLite Store's vectors as sqlite-vec does, in short reads. Many Pythons can't load that extension."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.store import ItemQuery
from inspector.model.vectors import Distance, RankedItems, Scored, VectorQuery
from inspector.sources.sql.database import Row, Table, key_text
from inspector.sources.sql.store import SqlStore
from inspector.sources.sql.vectors import FLOAT_BYTES

# Small enough to stay in the processor's cache.
_BYTES_PER_READ = 192 << 10
_MOST_ROWS_PER_READ = 2_000
# With a tenth of the table in the namespace, reading it as it lies is quicker than through its index.
_SHARE_WORTH_A_SCAN = 10
# A quick score is this near the exact one, whose sums are made in sqlite-vec's order.
_ROUNDING = 1e-3

Floats = NDArray[np.floating[Any]]
_Candidate = tuple[float, str, str, str]
"""Minus the score, so that the best sort first; then the prefix, the key and the field."""


def rank(store: SqlStore, table: Table, query: VectorQuery, limit: int, nearest: int) -> RankedItems:
    """`SqliteStore` takes twice `limit` vectors and then the best of each item, so it may return too few."""
    asked, floor = np.asarray(query.vector, np.float32), -np.inf
    best: list[_Candidate] = []
    among = None if query.among is None else {(store.prefix(namespace), key) for namespace, key in query.among}
    for page in track(_pages(store, table, query), tr("Comparing vectors")):
        ids = _promising(page, asked, floor) if query.distance == "cosine" else [row[0] for row in page]
        rows = [row for row in _of_items(store, table, query, ids) if among is None or row[:2] in among]
        if not rows:
            continue
        with np.errstate(all="ignore"):
            exact = _scores(_matrix(store, rows, len(asked)), asked, query.distance)
        best += (
            (-score, *map(key_text, row[:3]))  # type: ignore[misc]
            for row, score in zip(rows, np.nan_to_num(exact, nan=-np.inf, neginf=-np.inf).tolist(), strict=True)
            if score >= floor
        )
        best.sort()
        if needed := _needed(best, 2 * limit, nearest):
            best, floor = best[:needed], -best[needed - 1][0]
    return RankedItems(_by_item(store, best[: 2 * limit])[:limit], _by_item(store, best)[:nearest])


def _pages(store: SqlStore, table: Table, query: VectorQuery) -> Iterator[list[Row]]:
    """Only the row id and the blob of each vector in the namespace, since nearly all are then passed over."""
    database, (where, parameters) = store.database, store.condition(ItemQuery(query.namespace))
    size = max(1, min(_MOST_ROWS_PER_READ, _BYTES_PER_READ // (FLOAT_BYTES * len(query.vector))))
    blobs = f"SELECT rowid, embedding FROM {table.sql} NOT INDEXED WHERE typeof(embedding) = 'blob'"
    ((highest,),) = database.query(f"SELECT coalesce(max(rowid), 0) FROM {table.sql}")
    few = highest // _SHARE_WORTH_A_SCAN + size
    ids = sorted(it for (it,) in database.query(f"SELECT rowid FROM {table.sql} WHERE {where} LIMIT {few}", parameters))
    if len(ids) < few:
        for start in range(0, len(ids), size):
            yield database.query(f"{blobs} AND rowid IN ({_listed(ids[start : start + size])})")
        return
    last = 0
    while rows := database.query(f"{blobs} AND rowid > ? AND {where} ORDER BY rowid LIMIT {size}", [last, *parameters]):
        yield rows
        last = rows[-1][0]


def _promising(page: list[Row], asked: Floats, floor: float) -> list[int]:
    """The rows whose cosine may reach the floor. One of another size is left for `_matrix` to name."""
    blobs = list(map(itemgetter(1), page))
    if floor == -np.inf or set(map(len, blobs)) != {asked.nbytes}:
        return [row[0] for row in page]
    matrix = np.frombuffer(b"".join(blobs), np.float32).reshape(len(page), -1)
    with np.errstate(all="ignore"):
        norms = np.sqrt(np.einsum("ij,ij->i", matrix, matrix)) * np.linalg.norm(asked)
        places = np.flatnonzero(np.einsum("ij,j->i", matrix, asked) / norms >= floor - _ROUNDING)
    return [page[at][0] for at in places.tolist()]


def _of_items(store: SqlStore, table: Table, query: VectorQuery, ids: list[int]) -> list[Row]:
    """Prefix, key, field and blob of those whose items exist. The library's `delete` leaves the others."""
    if not ids:
        return []
    where, parameters = store.condition(ItemQuery(query.namespace))
    return store.database.query(
        f"SELECT prefix, key, field_name, embedding FROM {table.sql} v NOT INDEXED"
        f" WHERE rowid IN ({_listed(ids)}) AND {where} AND typeof(embedding) = 'blob'"
        f" AND EXISTS (SELECT 1 FROM {store.table.sql} s WHERE s.prefix = v.prefix AND s.key = v.key)",
        parameters,
    )


def _listed(ids: list[int]) -> str:
    return ", ".join(f"{it:d}" for it in ids)


def _matrix(store: SqlStore, rows: list[Row], size: int) -> Floats:
    blobs = list(map(itemgetter(3), rows))
    if other := set(map(len, blobs)) - {size * FLOAT_BYTES}:
        said = tr("{0} holds vectors of {1} and of {2} numbers, so store.search fails there; keep to one model.")
        raise SourceError(said.format(store.label, size, other.pop() // FLOAT_BYTES))
    return np.frombuffer(b"".join(blobs), np.float32).reshape(len(rows), size)


def _scores(matrix: Floats, asked: Floats, distance: Distance) -> Floats:
    """`SqliteStore`'s formulas: its `l2` puts the farthest first, and its `inner_product` is minus the L1 distance."""
    if distance == "l2":
        distances: Floats = np.sqrt(_sums(np.square(matrix - asked)))
        return distances.astype(np.float32)
    if distance == "inner_product":
        return -_sums(np.abs(matrix.astype(np.float64) - asked))
    cosines = _sums(matrix * asked) / (np.sqrt(_sums(matrix * matrix)) * np.sqrt(_sums(asked * asked)))
    rounded: Floats = (1 - cosines).astype(np.float32).astype(np.float64)
    return 1 - rounded


def _sums(terms: Floats) -> Floats:
    """Added one after the other, as in C. Rounding then orders nearly equal scores as it does for the agent."""
    return np.cumsum(terms, axis=-1)[..., -1].astype(np.float64)


def _needed(best: list[_Candidate], vectors: int, items: int) -> int | None:
    """How many of the best make up so many vectors and so many items. None while there are too few."""
    seen = set()
    for count, candidate in enumerate(best, 1):
        seen.add(candidate[1:3])
        if count >= vectors and len(seen) >= items:
            return count
    return None


def _by_item(store: SqlStore, best: list[_Candidate]) -> list[Scored]:
    found: dict[tuple[str, str], Scored] = {}
    for cost, prefix, key, field in best:
        found.setdefault((prefix, key), Scored(store.namespace(prefix), key, None if cost == np.inf else -cost, field))
    return list(found.values())
