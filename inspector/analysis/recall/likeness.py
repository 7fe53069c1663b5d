"""Items that are like one another, by their stored vectors alone. An item stands for the mean of its vectors."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.analysis.recall.searching import narrowed, with_items
from inspector.model.errors import BadInputError
from inspector.model.item_filter import ItemFilter
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.recall import NearDuplicates, Recall, Recalled
from inspector.model.store import Item, item_label, visible_namespace
from inspector.model.vectors import ItemName, Scored, Vector, VectorQuery
from inspector.sources.protocols import Store, VectorIndex

# Every pair is compared, so the work grows with the square.
LARGEST_NAMESPACE = 20_000
_MOST_LISTED = 1_000
_ITEMS_PER_READ = 500
_ROWS_PER_PRODUCT = 256
_ROUNDING = 1e-6


def more_like(store: Store, index: VectorIndex, item: Item, wanted: ItemFilter, limit: int) -> Recall:
    mean = _direction((store.vectors([item]) or [{}])[0])
    if mean is None:
        said = tr("{0} has no vector to compare with; embed it first.")
        raise BadInputError(said.format(item_label(item.namespace, item.key)))
    query = VectorQuery(mean.tolist(), wanted.scope.namespace, among=narrowed(store, wanted))
    others = [it for it in index.rank(query, 0, limit + 1).nearest if it[:2] != (item.namespace, item.key)]
    return Recall(with_items(index, ((it, None) for it in others[:limit])))


def near_duplicates(store: Store, index: VectorIndex, wanted: ItemFilter, threshold: float) -> NearDuplicates:
    """Only within a namespace: two users who said the same have no duplicate."""
    among, doubtful, notes = narrowed(store, wanted), 0, []
    groups: list[tuple[Recalled, ...]] = []
    room = _MOST_LISTED
    listed = track(index.listing(wanted.scope), tr("Comparing vectors"))
    for namespace, entries in groupby(listed, lambda it: it.namespace):
        embedded = [it for it in entries if it.fields and (among is None or it[:2] in among)]
        names = [it[:2] for it in embedded if not it.older]
        doubtful += len(embedded) - len(names)
        if len(names) > LARGEST_NAMESPACE:
            said = tr("{0} was left out: it has over {1:,} items to compare. Narrow it with a filter.")
            notes.append(said.format(visible_namespace(namespace), LARGEST_NAMESPACE))
        elif len(names) > 1:
            for group in _groups(*_matrix(store, index, names), threshold):
                if room < 2:
                    notes.append(tr("Only the first {0:,} items are listed.").format(_MOST_LISTED))
                    return NearDuplicates(tuple(groups), tuple(notes))
                groups.append(with_items(index, ((it, None) for it in group[:room])))
                room -= len(group)
    if doubtful:
        notes.append(tr("Left out, since their vectors may be of an old text: {0:,}.").format(doubtful))
    return NearDuplicates(tuple(groups), tuple(notes))


def _direction(vectors: Mapping[str, Vector]) -> NDArray[Any] | None:
    """Of length 1."""
    if len({len(vector) for vector in vectors.values()}) != 1:
        return None
    with np.errstate(all="ignore"):
        rows = np.array(list(vectors.values()), np.float32)
        mean = np.nansum(rows / np.linalg.norm(rows, axis=1, keepdims=True), axis=0)
        mean /= np.linalg.norm(mean)
    return mean if np.isfinite(mean).all() else None


def _matrix(store: Store, index: VectorIndex, names: Sequence[ItemName]) -> tuple[list[ItemName], NDArray[Any]]:
    found: dict[ItemName, NDArray[Any]] = {}
    for start in track(range(0, len(names), _ITEMS_PER_READ)):
        some = names[start : start + _ITEMS_PER_READ]
        stored = store.vectors([Item(*name, None, b"") for name in some]) or [{}] * len(some)
        found |= {name: mean for name, it in zip(some, stored, strict=True) if (mean := _direction(it)) is not None}
    size = index.size() if len(set(map(len, found.values()))) > 1 else None
    kept = [name for name, mean in found.items() if size in (None, len(mean))]
    return kept, np.array([found[name] for name in kept])


def _groups(names: Sequence[ItemName], matrix: NDArray[Any], threshold: float) -> Iterator[list[Scored]]:
    """Each member is near the first of its group, so no chain of small steps joins unlike items."""
    free = np.ones(len(names), bool)
    for start in track(range(0, len(names), _ROWS_PER_PRODUCT)):
        products = matrix[start : start + _ROWS_PER_PRODUCT] @ matrix[start:].T
        for first, likeness in enumerate(products, start):
            if not free[first]:
                continue
            free[first] = False
            near = np.flatnonzero((likeness >= threshold - _ROUNDING) & free[start:])
            if len(near):
                free[near + start] = False
                others = (Scored(*names[at + start], min(float(likeness[at]), 1), "") for at in near.tolist())
                yield [Scored(*names[first], None, ""), *sorted(others, key=lambda it: -(it.score or 0))]
