"""A rare word, in the Store and then in all three places. The library can only search the Store."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Bench, Figure, compare
from benchmarks.shape import NEEDLE
from inspector.api.search import search
from inspector.model.search import Query
from inspector.sources.opened import Sources

ORDER = 60


def in_store(sources: Sources) -> int:
    return sum(len(found.matches) for found in search(sources, Query(NEEDLE, places=("store",))))


def by_letters(sources: Sources) -> int:
    """With no digit to look for first, PostgreSQL must lower the case of every item."""
    return sum(len(found.matches) for found in search(sources, Query(NEEDLE.partition("-")[0], places=("store",))))


def everywhere(sources: Sources) -> int:
    """Leaves the thread's file and the one on disk out of the count."""
    return sum(len(found.matches) for found in search(sources, Query(NEEDLE))) - 2


def theirs(library: Any) -> int:
    return sum(NEEDLE in item.value["content"] for item in library.items())


def measure(bench: Bench) -> Iterator[Figure]:
    yield compare(bench, "Search the Store", in_store, theirs, at_least=10)
    yield compare(bench, "Search the Store, letters only", by_letters, theirs, at_least=10)
    yield compare(bench, "Search all three places", everywhere, theirs, at_least=1)
