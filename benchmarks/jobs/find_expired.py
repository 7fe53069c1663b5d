"""Which items have expired, as the preview of a clean-up finds them."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Bench, Figure, compare
from inspector.api.cleanup.deleting import preview
from inspector.model.cleanup import Expired
from inspector.sources.opened import Sources

ORDER = 50


def ours(sources: Sources) -> int:
    return preview(sources, Expired()).count


def theirs(library: Any) -> int:
    everything = {(item.namespace, item.key) for item in library.items()}
    return len(everything - {(item.namespace, item.key) for item in library.live_items()})


def measure(bench: Bench) -> Iterator[Figure]:
    yield compare(bench, "Find expired", ours, theirs, at_least=25)
