"""The `Store` adapter for an Agent Server, which may have a Store of any kind behind it."""

import json
import re
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

from inspector.formats.files import stored_file
from inspector.formats.times import read_time
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount, is_within
from inspector.sources.cache import StampedCache
from inspector.sources.server.client import Client, ReplyError, record
from inspector.sources.server.listing import Listing

T = TypeVar("T")

ITEMS_PER_PAGE = 500
_WATCHED_ITEMS = 100
_ATTEMPTS = 4
_RECOUNT_SECONDS = 10.0
_RECOUNT_DUTY = 50
_SEARCH = "/store/items/search"


class ServerStore:
    """The API neither counts nor sorts, so a namespace is read whole. No read renews a TTL."""

    has_ttl = False

    def __init__(self, client: Client, listing: Listing | None, warnings: list[str]) -> None:
        self._warnings = warnings
        self.label = client.label
        self._client = client
        self._listing = listing
        self._scans = StampedCache(4)
        self._counts = StampedCache(1)
        self._round = 0
        self._round_ends = 0.0

    def namespaces(self) -> Sequence[NamespaceCount]:
        self._warn()
        return self._counts.get(None, self.stamp(), self._count)

    def items(self, query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        if query.expired_only:
            raise SourceError(_no_expiry())
        self._warn()
        if not _is_possible(query.namespace):
            return iter(())
        if query.exact and query.namespace and query.keys is not None and all(map(_fits_a_url, query.keys)):
            found = self._client.each(lambda key: self.get(query.namespace, key), sorted(set(query.keys)))
            return iter(list(filter(None, found))[offset:][:limit])
        scanned = self._scans.get(query.namespace, self.stamp(), lambda: self._scan(query.namespace, _item))
        matching = [
            item
            for item in scanned
            if (item.namespace == query.namespace if query.exact else is_within(item.namespace, query.namespace))
            and (query.keys is None or item.key in query.keys)
        ]
        return iter(matching[offset:][:limit])

    def get(self, namespace: Namespace, key: str) -> Item | None:
        if not namespace or not _fits_a_url(key) or not _is_possible(namespace):
            return next(self.items(ItemQuery(namespace, exact=True, keys=(key,))), None)
        try:
            found = self._client.get(
                "/store/items", object, namespace=".".join(namespace), key=key, refresh_ttl="false"
            )
        except ReplyError as error:
            if error.status == 404:
                return None
            raise
        return _item(self._checked(found)) if found else None

    def stamp(self) -> Hashable:
        return self._client.watch("store", self._look)

    def first_page(self) -> list[dict[str, Any]]:
        return self._search((), 0, _WATCHED_ITEMS)

    def _warn(self) -> None:
        if _no_expiry() not in self._warnings:
            self._warnings.append(_no_expiry())

    def _look(self) -> Hashable:
        """Exact for a small Store. A larger one counts as changed after each run, and now and then."""
        page = self.first_page()
        seen = hash(tuple((_identity(item), str(item.get("updated_at"))) for item in page))
        if len(page) < _WATCHED_ITEMS:
            return seen
        if time.monotonic() >= self._round_ends:
            self._round, self._round_ends = self._round + 1, time.monotonic() + _RECOUNT_SECONDS
        return seen, self._round, self._listing and self._client.watch("threads", self._listing.newest)

    def _count(self) -> list[NamespaceCount]:
        started = time.monotonic()
        counts = Counter(self._scan((), lambda item: _identity(item)[0]))
        self._round_ends = max(self._round_ends, time.monotonic() + (time.monotonic() - started) * _RECOUNT_DUTY)
        return [NamespaceCount(namespace, count, 0, count) for namespace, count in counts.items()]

    def _scan(self, namespace: Namespace, read: Callable[[dict[str, Any]], T]) -> list[T]:
        """By namespace and key. The server's order has ties, so an item seen twice means that another was missed."""
        for attempt in range(_ATTEMPTS):
            found: dict[tuple[Namespace, str], T] = {}
            received = 0
            while received == len(found) and (page := self._search(namespace, received, ITEMS_PER_PAGE * 4**attempt)):
                found |= {_identity(item): read(item) for item in page}
                received += len(page)
            if received == len(found):
                return [found[identity] for identity in sorted(found)]
        raise SourceError(
            tr("The Store at {0} kept changing while it was listed; choose a narrower namespace.").format(self.label)
        )

    def _search(self, namespace: Namespace, offset: int, limit: int) -> list[dict[str, Any]]:
        body = {"namespace_prefix": namespace, "offset": offset, "limit": limit, "refresh_ttl": False}
        items = self._client.post(_SEARCH, dict, body).get("items")
        if not isinstance(items, list):
            raise self._client.unexpected(_SEARCH)
        return [self._checked(item) for item in items]

    def _checked(self, value: object) -> dict[str, Any]:
        item = record(value)
        if not isinstance(item.get("namespace"), list) or "key" not in item:
            raise self._client.unexpected("/store/items")
        return item


def _no_expiry() -> str:
    return tr("Expiry is unavailable, since an Agent Server doesn't tell it; open the database behind it to see that.")


def _is_possible(namespace: Namespace) -> bool:
    return all(_fits_a_url(label) and "." not in label for label in namespace)


def _fits_a_url(name: str) -> bool:
    """It is not empty, and holds no NUL and no lone surrogate, which a server would refuse."""
    return bool(name) and not re.search("[\0\ud800-\udfff]", name)


def _identity(item: dict[str, Any]) -> tuple[Namespace, str]:
    return tuple(map(str, item["namespace"])), str(item["key"])


def _item(item: dict[str, Any]) -> Item:
    (namespace, key), value = _identity(item), item.get("value")
    raw = json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace")
    file = stored_file(key, value)
    created_at, updated_at = read_time(item.get("created_at")), read_time(item.get("updated_at"))
    return Item(namespace, key, value, raw, file, created_at, updated_at, problem=file.problem if file else None)
