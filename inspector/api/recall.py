"""Searching the Store by meaning: for a question, for an item, and for near-duplicates."""

from dataclasses import replace

from inspector.analysis.recall import searching
from inspector.analysis.recall.checking import check_model, check_sizes, some_embedded
from inspector.analysis.recall.texts import config_notes, configured_paths, need_index
from inspector.api.arguments import Labels
from inspector.api.embedders import running
from inspector.api.store import get_item
from inspector.model.address import StoreAddress
from inspector.model.errors import BadInputError
from inspector.model.item_filter import ItemFilter, parse_filter, parse_pattern
from inspector.model.language import tr
from inspector.model.recall import Embedder, NearDuplicates, Recall
from inspector.model.vectors import LARGEST_LIMIT, VectorQuery
from inspector.sources.opened import Sources


def recall(
    sources: Sources, question: str, embedder: Embedder, wanted: ItemFilter, limit: int, explain: bool = False
) -> Recall:
    _check_limit(limit)
    if not question.strip():
        raise BadInputError(tr("The question is empty; without one, store.search lists the newest items unranked."))
    store, namespace = sources.need_store(), wanted.scope.namespace
    with running(sources, embedder) as started:
        index, config = need_index(store), started.config
        vector, check = started.embed_question(question, index.query_method), started.checks.get(namespace)
        if check is None or check.model == "unknown":
            check_sizes(store, [vector], index.size())
            check = started.checks[namespace] = check_model(store, index, started, some_embedded(index, namespace))
    distance, among = config.distance if config else "cosine", searching.narrowed(store, wanted)
    query = VectorQuery(vector, namespace, distance, among, configured_paths(index, config))
    found = (
        searching.explained_search(index, query, wanted, limit) if explain else searching.search(index, query, limit)
    )
    notes = (*filter(None, [check.warning]), *config_notes(index, config), *found.notes)
    return replace(found, check=check, notes=notes)


def more_like(sources: Sources, address: StoreAddress, wanted: ItemFilter, limit: int) -> Recall:
    from inspector.analysis.recall import likeness

    _check_limit(limit)
    store = sources.need_store()
    return likeness.more_like(
        store, need_index(store), get_item(sources, address.namespace, address.key), wanted, limit
    )


def near_duplicates(sources: Sources, wanted: ItemFilter, threshold: float) -> NearDuplicates:
    from inspector.analysis.recall import likeness

    if not 0 < threshold <= 1:
        raise BadInputError(tr("The likeness must be above 0 and at most 1, such as 0.95."))
    store = sources.need_store()
    return likeness.near_duplicates(store, need_index(store), wanted, threshold)


def as_filter(namespace: Labels, where: str) -> ItemFilter:
    """In a dotted namespace, `*` is any label."""
    return parse_filter(where, parse_pattern(namespace) if isinstance(namespace, str) else tuple(namespace))


def _check_limit(limit: int) -> None:
    if not 1 <= limit <= LARGEST_LIMIT:
        raise BadInputError(tr("The limit must be from 1 to {0:,}.").format(LARGEST_LIMIT))
