"""Items that a search by meaning misses, or finds by a text that they no longer have."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from inspector.analysis.doctor.evidence import MOST_LEADS, leads_to
from inspector.analysis.doctor.examined import Setup
from inspector.model.address import StoreAddress
from inspector.model.findings import Finding
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.store import ItemQuery, Namespace
from inspector.sources.protocols import Store

_MOST_NAMESPACES = 25


class _Gaps(NamedTuple):
    missing: Mapping[Namespace, Sequence[str]]
    older: Mapping[Namespace, Sequence[str]]


def can_check_vectors(store: Store) -> bool:
    """A Store that has none has nothing to check."""
    return not isinstance(store.vector_index(), str) or (store.shows_vectors and not any(store.embedding_sizes()))


def missing_vectors(setup: Setup) -> Iterator[Finding]:
    return _findings("missing-vector", _gaps(setup).missing)


def outdated_vectors(setup: Setup) -> Iterator[Finding]:
    return _findings("outdated-vector", _gaps(setup).older)


def _gaps(setup: Setup) -> _Gaps:
    store = setup.sources.need_store()
    return setup.sources.cache.get(_gaps, store.stamp(), lambda: _read(store))


def _read(store: Store) -> _Gaps:
    """Agents leave whole namespaces unindexed on purpose, so only those count where it or its like has vectors."""
    index, embedded = store.vector_index(), set[Namespace]()
    missing: dict[Namespace, list[str]] = defaultdict(list)
    older: dict[Namespace, list[str]] = defaultdict(list)
    for it in () if isinstance(index, str) else track(index.listing(ItemQuery()), tr("Looking at the vectors")):
        if not it.fields:
            missing[it.namespace].append(it.key)
        else:
            embedded.add(it.namespace)
            if it.older:
                older[it.namespace].append(it.key)
    shapes = {shape for namespace in embedded for shape in _shapes(namespace)}
    return _Gaps({name: keys for name, keys in missing.items() if not shapes.isdisjoint(_shapes(name))}, older)


def _shapes(namespace: Namespace) -> list[tuple[str | None, ...]]:
    """Itself, and what it shares with another user's or tenant's: all labels but one between the first and last."""
    return [namespace, *((*namespace[:at], None, *namespace[at + 1 :]) for at in range(1, len(namespace) - 1))]


def _findings(code: str, keys: Mapping[Namespace, Sequence[str]]) -> Iterator[Finding]:
    """One for each namespace or, where there are many, for each first label."""
    many = len(keys) > _MOST_NAMESPACES
    groups: dict[Namespace, list[StoreAddress]] = defaultdict(list)
    for namespace, own in keys.items():
        groups[namespace[:1] if many else namespace] += (StoreAddress(namespace, key) for key in own)
    for namespace, addresses in groups.items():
        fields = {"namespace": namespace, "items": len(addresses), "keys": [it.key for it in addresses[:MOST_LEADS]]}
        key = addresses[0].key if len(addresses) == 1 and not many else None
        yield Finding(code, "warning", fields, None, namespace, key, evidence=leads_to(addresses))
