"""The `Store` adapter for an Agent Server, which may have a Store of any kind behind it."""

import json
import re
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from inspector.formats.files import stored_file
from inspector.formats.times import read_time
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount, dotted, is_within
from inspector.sources.cache import StampedCache
from inspector.sources.protocols import Store
from inspector.sources.server.client import Client, ForbiddenError, ReplyError, record
from inspector.sources.server.listing import ThreadListing
from inspector.sources.server.scope import likely_namespaces

T = TypeVar("T")

ITEMS_PER_PAGE = 500
_WATCHED_ITEMS = 100
_ATTEMPTS = 4
_RECOUNT_SECONDS = 10.0
_RECOUNT_DUTY = 50
_SEARCH = "/store/items/search"


class ServerStore(Store):
    """The API neither counts nor sorts, so a namespace is read whole. No read renews a TTL."""

    def __init__(self, client: Client, listing: ThreadListing | None, warnings: list[str]) -> None:
        self._warnings = warnings
        self.label = client.label
        self._client = client
        self._listing = listing
        self._scans = StampedCache(4)
        self._counts = StampedCache(1)
        self._round = 0
        self._round_ends = 0.0
        self._roots: list[Namespace] = [()]  # what is known to be readable; none lies within another

    def open(self, routes: Sequence[Route], wanted: Namespace) -> None:
        """Raises if no part is found that we may read. `@auth.on.store` may refuse the root, and allow a part."""
        refusal = self._refusal(())
        if refusal is None:
            return
        # A handler that tests `namespace[0]` fails at the root, and refuses a namespace that is nobody's.
        if isinstance(refusal, ReplyError) and refusal.status == 500:
            refusal = self._refusal(("memory-inspector",)) or refusal
        if not isinstance(refusal, ForbiddenError):
            raise refusal
        self._roots = []
        for namespace in filter(_is_possible, likely_namespaces(self._client, self._listing, routes, wanted)):
            if not any(is_within(namespace, root) for root in self._roots) and not self._refusal(namespace):
                self._roots.append(namespace)
        if not self._roots:
            said = tr("{0} refuses to list it (403); name a namespace of yours, with --namespace or in a route.")
            raise ReplyError(said.format(self.label), 403)
        said = tr("{0} refuses to list its whole Store, so only {1} is shown. Name any other namespace in a route.")
        self._warn(said.format(self.label, ", ".join(map(dotted, self._roots))))

    def namespaces(self) -> Sequence[NamespaceCount]:
        self._warn(_no_expiry())
        return self._counts.get(None, self.stamp(), self._count)

    def items(self, query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        if query.expired_only:
            raise SourceError(_no_expiry())
        self._warn(_no_expiry())
        if not _is_possible(query.namespace):
            return iter(())
        if query.exact and query.namespace and query.keys is not None and all(map(_fits_a_url, query.keys)):
            found = self._client.each(lambda key: self.get(query.namespace, key), sorted(set(query.keys)))
            return iter(list(filter(None, found))[offset:][:limit])
        try:
            scanned = self._scanned(query.namespace)
        except ForbiddenError:
            # Looking for a write's item tries places that may be others'. Listing a namespace must not look empty.
            if query.keys is None and not (query.exact and limit == 1):
                raise SourceError(self._forbidden(query.namespace)) from None
            self._warn(self._forbidden(query.namespace))
            return iter(())
        if query.namespace and not scanned and self._rewrites:
            scanned = self._scanned(())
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
        except ForbiddenError:
            self._warn(self._forbidden(namespace))
            return None
        except ReplyError as error:
            if error.status != 404:
                raise
            found = None
        if found and (item := _item(self._checked(found))).namespace == namespace:
            return item
        everything = self._scanned(()) if self._rewrites else ()
        return next((item for item in everything if (item.namespace, item.key) == (namespace, key)), None)

    def why_read_only(self) -> str:
        return tr(
            "{0} can't be changed safely: its API tells no expiry, deletes without a check,"
            " and can't put an item back as it was; open the database behind it instead."
        ).format(self.label)

    def stamp(self) -> Hashable:
        return self._client.watch("store", self._look)

    @cached_property
    def _rewrites(self) -> bool:
        """Whether a handler prefixes every namespace, so that items aren't found where they say they are."""
        first = self._search((), 0, 1) if self._roots == [()] else []
        return bool(first) and not self._refusal(home := _identity(first[0])[0]) and not self._search(home, 0, 1)

    def _refusal(self, namespace: Namespace) -> SourceError | None:
        try:
            self._search(namespace, 0, 1)
        except (ForbiddenError, ReplyError) as error:
            return error
        return None

    def _forbidden(self, namespace: Namespace) -> str:
        said = tr("{0} refuses access to the namespace {1} (403); use a key that may read it.")
        return said.format(self.label, dotted(namespace))

    def _warn(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.append(warning)

    def _look(self) -> Hashable:
        """Exact for a small Store. A larger one counts as changed after each run, and now and then."""
        page = [item for root in self._roots for item in self._search(root, 0, _WATCHED_ITEMS)]
        seen = hash(tuple((_identity(item), str(item.get("updated_at"))) for item in page))
        if self._roots == [()] and len(page) < _WATCHED_ITEMS:
            return seen
        if time.monotonic() >= self._round_ends:
            self._round, self._round_ends = self._round + 1, time.monotonic() + _RECOUNT_SECONDS
        return seen, self._round, self._listing and self._client.watch("threads", self._listing.newest)

    def _count(self) -> list[NamespaceCount]:
        started = time.monotonic()
        counts = Counter(self._scan_readable((), lambda item: _identity(item)[0]))
        self._round_ends = max(self._round_ends, time.monotonic() + (time.monotonic() - started) * _RECOUNT_DUTY)
        return [NamespaceCount(namespace, count, 0, count) for namespace, count in counts.items()]

    def _scanned(self, namespace: Namespace) -> list[Item]:
        return self._scans.get(namespace, self.stamp(), lambda: self._scan_readable(namespace, _item))

    def _scan_readable(self, namespace: Namespace, read: Callable[[dict[str, Any]], T]) -> list[T]:
        """The namespace, or the readable parts of one that is refused."""
        roots = sorted(root for root in self._roots if is_within(root, namespace)) or [namespace]
        return [found for root in roots for found in self._scan(root, read)]

    def _scan(self, namespace: Namespace, read: Callable[[dict[str, Any]], T]) -> list[T]:
        """By namespace and key. The server's order has ties, so an item seen twice means that another was missed."""
        for attempt in range(_ATTEMPTS):
            found: dict[tuple[Namespace, str], T] = {}
            received = 0
            while received == len(found) and (page := self._search(namespace, received, ITEMS_PER_PAGE * 4**attempt)):
                found |= {_identity(item): read(item) for item in page}
                received += len(page)
            if received == len(found):
                # A Store may match a prefix as text, so that `ann` also finds `anna`.
                return [found[identity] for identity in sorted(found) if is_within(identity[0], namespace)]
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
