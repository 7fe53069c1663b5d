"""How many items each namespace holds."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Bench, Figure, compare
from inspector.api.store import list_namespaces
from inspector.model.store import Namespace
from inspector.sources.opened import Sources

ORDER = 40


def ours(sources: Sources) -> dict[Namespace, int]:
    return _tree({count.namespace: count.items for count in list_namespaces(sources)})


def theirs(library: Any) -> dict[Namespace, int]:
    return _tree(Counter(item.namespace for item in library.items()))


def _tree(counts: dict[Namespace, int]) -> dict[Namespace, int]:
    tree = dict(counts)
    for namespace, count in counts.items():
        while namespace := namespace[:-1]:
            tree[namespace] = tree.get(namespace, 0) + count
    return tree


def measure(bench: Bench) -> Iterator[Figure]:
    yield compare(bench, "Namespace tree with counts", ours, theirs, at_least=30)
