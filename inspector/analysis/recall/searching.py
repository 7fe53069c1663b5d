"""What `store.search` returns for a question, and what it misses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from inspector.model.item_filter import ItemFilter
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.recall import Miss, Recall, Recalled
from inspector.model.store import ItemQuery, is_within
from inspector.model.vectors import ItemName, Scored, VectorQuery
from inspector.sources.protocols import Store, VectorIndex

_BELOW_THE_LIMIT = 10
_WITHOUT_VECTOR = 20
_ELSEWHERE = 3


def narrowed(store: Store, wanted: ItemFilter) -> frozenset[ItemName] | None:
    """The items that pass the filter, or None if that is all in its scope."""
    return None if wanted.is_only_pattern and None not in wanted.pattern else frozenset(store.matching_keys(wanted))


def search(index: VectorIndex, query: VectorQuery, limit: int) -> Recall:
    return Recall(with_items(index, ((it, None) for it in index.rank(query, limit).returned)))


def explained_search(index: VectorIndex, query: VectorQuery, wanted: ItemFilter, limit: int) -> Recall:
    returned, nearest = index.rank(query, limit, limit + _BELOW_THE_LIMIT)
    names = {it[:2] for it in returned}
    # Scores that tie with the last hit are below the limit, wherever they are sorted.
    missed: list[tuple[Scored, Miss | None]] = [
        (it, "crowded out" if _beats(it, returned, limit) and place < limit else "limit")
        for place, it in enumerate(nearest)
        if it[:2] not in names
    ]
    lacking, count, older = _gaps(index, query)
    missed += ((Scored(*name, None, ""), "no vector") for name in lacking)
    missed += _elsewhere(index, query, wanted, returned, limit)
    notes = [index.skipping_note()] if any(reason == "crowded out" for _, reason in missed) else []
    found = [
        replace(it, outdated=it.field in older.get((it.namespace, it.key), ()))
        for it in with_items(index, [*((it, None) for it in returned), *missed])
    ]
    hits, others = tuple(it for it in found if not it.missed), tuple(it for it in found if it.missed)
    return Recall(hits, None, tuple(notes), others, count)


def with_items(index: VectorIndex, found: Iterable[tuple[Scored, Miss | None]]) -> tuple[Recalled, ...]:
    pairs = list(found)
    items = index.items([it[:2] for it, _ in pairs])
    return tuple(Recalled(items[it[:2]], it.score, it.field or None, why) for it, why in pairs if it[:2] in items)


def _beats(scored: Scored, returned: Sequence[Scored], limit: int) -> bool:
    """Whether there is room for it among the hits, or it is better than the last."""
    if len(returned) < limit:
        return True
    return scored.score is not None and (returned[-1].score is None or scored.score > returned[-1].score)


def _gaps(index: VectorIndex, query: VectorQuery) -> tuple[list[ItemName], int, dict[ItemName, tuple[str, ...]]]:
    """The first items with no vector, how many there are, and the vectors that are older than their items."""
    first, count, older = list[ItemName](), 0, dict[ItemName, tuple[str, ...]]()
    for it in track(index.listing(ItemQuery(query.namespace)), tr("Looking at the vectors")):
        if it.older:
            older[it[:2]] = it.older
        elif not it.fields and (query.among is None or it[:2] in query.among):
            count += 1
            first += [it[:2]] if count <= _WITHOUT_VECTOR else []
    return first, count, older


def _elsewhere(
    index: VectorIndex, query: VectorQuery, wanted: ItemFilter, returned: Sequence[Scored], limit: int
) -> Iterator[tuple[Scored, Miss]]:
    """Those of the whole Store's best that were not searched, and would else be hits."""
    if not query.namespace and query.among is None:
        return
    everywhere = index.rank(replace(query, namespace=(), among=None), 0, _ELSEWHERE).nearest
    for it in everywhere:
        searched = is_within(it.namespace, query.namespace) if query.among is None else it[:2] in query.among
        if not searched and _beats(it, returned, limit):
            yield it, "filter" if wanted.covers(it.namespace) else "namespace"
