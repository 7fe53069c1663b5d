"""The three panes' trees."""

from inspector.analysis.tree.disk import DiskTree
from inspector.analysis.tree.flatten import Tree, flatten
from inspector.analysis.tree.store import StoreTree
from inspector.analysis.tree.thread import ThreadTree, thread_tree
from inspector.model.errors import SourceError
from inspector.model.tree import Listing, TreeRequest
from inspector.sources.opened import Sources

_HUGE_STORE = 250_000


def list_tree(sources: Sources, request: TreeRequest) -> Listing:
    stamp = request.reading, request.moment, request.text
    return flatten(sources.cache.get((list_tree, request.place), stamp, lambda: _tree(sources, request)), request)


def store_is_huge(sources: Sources) -> bool:
    """Whether counting its namespaces takes so long that clicks should not wait behind it."""
    try:
        return sources.store is not None and sources.store.rough_count() > _HUGE_STORE
    except SourceError:  # A table made WITHOUT ROWID. Any other fault is met again, and explained, by the listing.
        return False


def _tree(sources: Sources, request: TreeRequest) -> Tree:
    if request.place == "store":
        return StoreTree(sources.store, request.text) if sources.store else ThreadTree("", {})
    if request.place == "disk":
        return DiskTree(sources.workspaces)
    return thread_tree(sources.need_checkpoints(), request.moment) if request.moment else ThreadTree("", {})
