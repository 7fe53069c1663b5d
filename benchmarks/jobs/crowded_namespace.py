"""Paging through one namespace of 100,000 items, which only the larger data has."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Figure, time_ours
from benchmarks.shape import CROWDED, CROWDED_FROM_SCALE
from inspector.model.page import PAGE_SIZE
from inspector.model.store import ItemQuery
from inspector.sources.opened import Sources

ORDER = 80


def late_page(sources: Sources) -> int:
    return len(list(sources.need_store().items(ItemQuery(CROWDED, exact=True), 99_000, PAGE_SIZE)))


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.scale >= CROWDED_FROM_SCALE:
        seconds, count, megabytes = time_ours(bench, late_page)
        assert count == PAGE_SIZE
        yield Figure("A page, 99,000 items into a namespace", seconds, megabytes=megabytes)
