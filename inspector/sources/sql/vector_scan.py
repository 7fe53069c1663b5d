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
_BYTES_PER_READ = 1 << 20
_MOST_ROWS_PER_READ = 2_000
# A quick score is this near the exact one, whose sums are made in sqlite-vec's order.
_ROUNDING = 1e-3

Floats = NDArray[np.floating[Any]]
_Candidate = tuple[float, str, str, str]
"""Minus the score, so that the best sort first; then the prefix, the key and the field."""


def rank(store: SqlStore, table: Table, query: VectorQuery, limit: int, nearest: int) -> RankedItems:
    """`SqliteStore` takes twice `limit` vectors and then the best of each item, so it may return too few."""
    asked, floor = np.asarray(query.vector, np.float32), -np.inf
    best: list[_Candidate] = []
    for rows in track(_reads(store, table, query), tr("Comparing vectors")):
        matrix = _matrix(store, rows, len(asked))
        with np.errstate(all="ignore"):
            places = np.arange(len(rows))
            if query.distance == "cosine" and floor > -np.inf:
                norms = np.sqrt(np.einsum("ij,ij->i", matrix, matrix)) * np.linalg.norm(asked)
                places = np.flatnonzero(np.einsum("ij,j->i", matrix, asked) / norms >= floor - _ROUNDING)
            if not len(places):
                continue
            scores = np.nan_to_num(_scores(matrix[places], asked, query.distance), nan=-np.inf, neginf=-np.inf)
        best += (
            (-score, *map(key_text, rows[at][:3]))  # type: ignore[misc]
            for at, score in zip(places.tolist(), scores.tolist(), strict=True)
            if score >= floor
        )
        best.sort()
        if needed := _needed(best, 2 * limit, nearest):
            best, floor = best[:needed], -best[needed - 1][0]
    return RankedItems(_by_item(store, best[: 2 * limit])[:limit], _by_item(store, best)[:nearest])


def _reads(store: SqlStore, table: Table, query: VectorQuery) -> Iterator[list[Row]]:
    """Prefix, key, field and blob of the vectors whose items exist. The library's `delete` leaves the others."""
    where, parameters = store.condition(ItemQuery(query.namespace))
    exists = f"EXISTS (SELECT 1 FROM {store.table.sql} s WHERE s.prefix = v.prefix AND s.key = v.key)"
    size = max(1, min(_MOST_ROWS_PER_READ, _BYTES_PER_READ // (FLOAT_BYTES * len(query.vector))))
    among = None if query.among is None else {(store.prefix(namespace), key) for namespace, key in query.among}
    # The whole table is read as it lies, which is quicker than through its index.
    order, place = ("prefix, key, field_name", slice(3)) if query.namespace else ("rowid", slice(4, 5))
    last: Row = ()
    while True:
        after = f"({order}) > ({', '.join('?' * len(last))}) AND " if last else ""
        rows = store.database.query(
            f"SELECT prefix, key, field_name, embedding, rowid FROM {table.sql} v"
            f" WHERE {after}{where} AND typeof(embedding) = 'blob' AND {exists} ORDER BY {order} LIMIT {size}",
            [*last, *parameters],
        )
        if taking_part := rows if among is None else [row for row in rows if row[:2] in among]:
            yield taking_part
        if len(rows) < size:
            return
        last = rows[-1][place]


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
