"""Reading the items of a namespace, or those that the user picked."""

from collections.abc import Iterator
from itertools import groupby, islice

from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems, MatchingItems
from inspector.model.store import ItemQuery, Namespace
from inspector.sources.protocols import Store

_KEYS_PER_READ = 2_000


def chosen_queries(store: Store, what: Namespace | ChosenItems | MatchingItems) -> Iterator[ItemQuery]:
    if isinstance(what, tuple):
        yield ItemQuery(what)
        return
    if isinstance(what, ChosenItems):
        names = iter(sorted({(address.namespace, address.key) for address in what.addresses}))
    else:
        names = (name for name in store.matching_keys(what.wanted) if StoreAddress(*name) not in what.spared)
    for namespace, group in groupby(names, lambda name: name[0]):
        keys = (key for _, key in group)
        while some := tuple(islice(keys, _KEYS_PER_READ)):
            yield ItemQuery(namespace, exact=True, keys=some)
