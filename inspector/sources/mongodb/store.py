"""The `Store` adapter for `MongoDBStore`."""

import re
import time
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from inspector.model.findings import SourceFault
from inspector.model.horizons import BUCKETS, HORIZONS
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount
from inspector.model.vectors import Vector
from inspector.sources.cache import StampedCache
from inspector.sources.items import read_item
from inspector.sources.mongodb.client import ANY_TEXT, MARK, CollectionName, Document, MongoReader, is_text, one_of
from inspector.sources.mongodb.values import to_json
from inspector.sources.protocols import FILES_SAMPLED, Clue, ItemSizes, Store
from inspector.system.garbage import collector_paused

PATH = "namespace_str"
"""The labels, joined. With `key`, it is the Store's unique index."""
ITEM_FIELDS = (PATH, "key", "value", "created_at", "updated_at")
OWN_FIELDS = ("_id", "namespace", "namespace_prefix", *ITEM_FIELDS)
"""All but the embedding, whose field can have any name."""
# A document of one field, less the bytes that aren't its value.
VALUE_SIZE = {"$max": [0, {"$subtract": [{"$bsonSize": {"v": "$value"}}, 8]}]}
SEPARATOR = "/"
OLD_MARK = "_mark"
"""Where `stages` keeps the mark that an old document had before its path was added."""

_ITEMS_PER_READ = 2_000
_BYTES_PER_READ = 8_000_000
# Items expire and indexes change with no write, so what is known of them goes stale by itself.
_KEPT_SECONDS = 10
_BLOB = r"/blobs/[0-9a-f]{64}$"
# The same folders as `overflow_folder` knows.
_OVERFLOW = rf"(^|/)(large_tool_results|conversation_history)/.|^/*blobs/.|{_BLOB}"
_LONGEST_PIECE = 100
_NOTHING: Document = {"$in": []}
_OLD_SEPARATOR = "\x1f"


class MongoStore(Store):
    shows_vectors = True
    writable = "inspector.sources.mongodb.writing.store:WritableMongoStore"

    def __init__(self, server: MongoReader, collection: CollectionName) -> None:
        self.server, self.collection = server, collection
        self.label = server.address.label(collection.database)
        self._kept = StampedCache(2)
        self.has_ttl = self.ttl is not None
        # Older releases wrote no joined labels. The library adds them when it is constructed; here they are computed.
        self.is_old = server.first(collection, {PATH: None, "namespace": {"$type": "array"}}) is not None

    @property
    def address(self) -> str:
        return f"mongodb://{self.server.address.hosts}/{self.collection}"

    @property
    def ttl(self) -> timedelta | None:
        """How long after its `updated_at` every item is deleted."""
        read = partial(self.server.ttl_seconds, self.collection, "updated_at")
        seconds = self._kept.get("ttl", time.monotonic() // _KEPT_SECONDS, read)
        return None if seconds is None else timedelta(seconds=seconds)

    @cached_property
    def separator(self) -> str:
        """What joins the labels. The Store's `sep` can change it, and only its documents tell."""
        if self.is_old:
            return _OLD_SEPARATOR
        sample = self.server.first(self.collection, {"namespace.1": ANY_TEXT, PATH: ANY_TEXT}, "namespace", PATH)
        if sample is None:
            return SEPARATOR
        first, *others = (re.escape(str(label)) for label in sample["namespace"])
        joined = re.fullmatch(first + "(.+)" + r"(?:\1)".join(others), str(sample[PATH]), re.DOTALL)
        return joined[1] if joined else SEPARATOR

    def namespace(self, path: str) -> Namespace:
        return tuple(path.split(self.separator)) if path else ()

    def expiry(self, updated_at: object, ttl: timedelta | None) -> datetime | None:
        with suppress(OverflowError):
            return updated_at + ttl if ttl is not None and isinstance(updated_at, datetime) else None
        return None

    def condition(self, query: ItemQuery) -> Document:
        """Namespaces match by whole labels, as ranges of the index."""
        path = self._path(query.namespace)
        where: Document = {PATH: ANY_TEXT, "key": ANY_TEXT if query.keys is None else one_of(query.keys)}
        if path is None or query.exact:
            where[PATH] = one_of([path])
        elif query.namespace:
            below = path + self.separator
            where[PATH] = {"$gte": path, "$lt": below[:-1] + chr(ord(below[-1]) + 1)}
            where["$nor"] = [{PATH: {"$gt": path, "$lt": below}}]
        if query.expired_only:
            where["updated_at"] = _NOTHING if (ttl := self.ttl) is None else {"$lt": datetime.now(UTC) - ttl}
        return where

    def stages(self, where: Document, *more: Document) -> list[Document]:
        """A pipeline over the documents that match."""
        if not self.is_old:
            return [{"$match": where}, *more]
        join = {
            "$concat": ["$$value", _OLD_SEPARATOR, {"$convert": {"input": "$$this", "to": "string", "onError": ""}}]
        }
        joined = {"$reduce": {"input": "$namespace", "initialValue": "", "in": join}}
        paths = {"$addFields": {PATH: {"$substrBytes": [joined, 1, -1]}, OLD_MARK: MARK}}
        return [{"$match": {"namespace": {"$type": "array"}}}, paths, {"$match": where}, *more]

    def batches(
        self, where: Document, fields: Document, offset: int = 0, limit: int | None = None
    ) -> Iterator[list[Document]]:
        """The matching documents in the order of the index, a short read at a time. A value comes as JSON."""
        projection = {"$project": {"_id": 0, PATH: 1, "key": 1} | fields}
        # After a full batch come the rest of its last namespace, and then the later ones. Each is one range.
        ranges: list[Document] = [{}]
        while ranges and (limit is None or limit > 0):
            size = _ITEMS_PER_READ if limit is None else min(limit, _ITEMS_PER_READ)
            paging: list[Document] = [{"$sort": {PATH: 1, "key": 1}}, {"$skip": offset}, {"$limit": size}, projection]
            stages = self.stages({"$and": [where, ranges.pop()]}, *paging)
            documents, is_cut = self.server.scan(self.collection, stages, _as_many_as_fit)
            if is_cut or len(documents) == size:
                path, key = str(documents[-1][PATH]), str(documents[-1]["key"])
                ranges = [{PATH: {"$gt": path}}, {PATH: path, "key": {"$gt": key}}]
            offset, limit = 0, limit and limit - len(documents)
            yield documents

    def items(self, query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        return chain.from_iterable(self._items(self.condition(query), offset, limit))

    def candidate_items(
        self, query: ItemQuery, value_clues: Sequence[Clue], key_clues: Sequence[Clue], ascii_clue: Clue
    ) -> Iterator[list[Item]]:
        """The server sifts files of text. It can't look through a whole record, so those all come."""
        where = self.condition(query)
        in_value = [_pattern(clue) for clue in value_clues]
        in_key = [_pattern(clue) for clue in key_clues]
        if all((*in_value, *in_key)):
            where["$or"] = [
                {"value.content": {"$not": {"$type": "string"}}},
                {"value.content": {"$type": "array"}},
                {"value.encoding": "base64"},
                *({"value.content": {"$regex": pattern, "$options": "i"}} for pattern in in_value),
                *({"key": {"$regex": pattern, "$options": "i"}} for pattern in in_key),
            ]
        return self._items(where)

    def namespaces(self) -> Sequence[NamespaceCount]:
        return self._kept.get("counts", (self.stamp(), time.monotonic() // _KEPT_SECONDS), self._count)

    def rough_count(self) -> int:
        return self.server.rough_count(self.collection)

    def namespace_sizes(self) -> Iterator[tuple[Namespace, ItemSizes]]:
        """Values are measured as BSON, before compression."""
        kinds = [self._due_within(timedelta()), _key_matches(_OVERFLOW), _key_matches("^/")]
        for namespace, totals in self._by_kind(kinds):
            yield namespace, ItemSizes._make(totals[len(kinds) + 1 :])

    def expiry_buckets(self) -> Iterator[tuple[Namespace, list[int]]]:
        kinds = [*map(self._due_within, (timedelta(), *HORIZONS.values())), self._due_within(None)]
        assert len(kinds) + 1 == BUCKETS
        return self._by_kind(kinds)

    def largest_items(self, namespace: Namespace, limit: int) -> Sequence[tuple[str, int]]:
        largest: list[Document] = [{"$sort": {"size": -1, "key": 1}}, {"$limit": max(limit, 1)}]
        where = self.condition(ItemQuery(namespace, exact=True))
        rows = self._aggregate(where, {"$project": {"key": 1, "size": VALUE_SIZE}}, *largest)
        return [(row["key"], row["size"]) for row in rows[:limit]]

    def some_files(self, namespaces: Sequence[Namespace]) -> list[Item]:
        where = {PATH: one_of(map(self._path, namespaces)), "key": {"$regex": "^/"}}
        return [item for batch in self._items(where, limit=FILES_SAMPLED) for item in batch if item.file]

    def blob_keys(self) -> Iterator[str]:
        """The first and last key of an offloaded blob in each namespace: enough to tell their folders."""
        ends = {"$group": {"_id": f"${PATH}", "first": {"$min": "$key"}, "last": {"$max": "$key"}}}
        for row in self._aggregate({PATH: ANY_TEXT, "key": {"$regex": _BLOB}}, ends):
            yield from (row["first"], row["last"])

    def vectors(self, items: Sequence[Item]) -> Sequence[Mapping[str, Vector]]:
        """A document doesn't say which field was embedded, so it is `$`, the whole value."""
        found: dict[tuple[Namespace, str], dict[str, Vector]] = {}
        for namespace, group in groupby(items, lambda item: item.namespace):
            where = self.condition(ItemQuery(namespace, exact=True, keys=tuple(item.key for item in group)))
            for fields in self._aggregate(where, {"$project": {"value": 0}}):
                for name in embedding_fields(fields):
                    with suppress(TypeError):  # An index that embeds by itself is given text.
                        found[namespace, fields["key"]] = {"$": array("d", fields[name])}
        return [found.get((item.namespace, item.key), {}) for item in items]

    def embedding_sizes(self) -> Iterator[tuple[Namespace, int]]:
        size = {"$subtract": [{"$bsonSize": "$$ROOT"}, {"$bsonSize": {PATH: f"${PATH}"}}]}
        rest = {"$project": {field: 0 for field in (*OWN_FIELDS, OLD_MARK) if field != PATH}}
        where = {PATH: ANY_TEXT, "namespace_prefix": {"$exists": True}}
        for row in self._aggregate(where, rest, {"$group": {"_id": f"${PATH}", "size": {"$sum": size}}}):
            yield self.namespace(row["_id"]), row["size"]

    def stamp(self) -> Hashable:
        return self.server.stamp(self.collection)

    def faults(self) -> Iterable[SourceFault]:
        from inspector.sources.mongodb.faults import store_faults

        return store_faults(self)

    def _path(self, namespace: Namespace) -> str | None:
        """None for a namespace that the Store can't hold."""
        fits = all(is_text(label) and label and self.separator not in label for label in namespace)
        return self.separator.join(namespace) if fits else None

    def _aggregate(self, where: Document, *more: Document) -> list[Document]:
        return self.server.aggregate(self.collection, *self.stages(where, *more))

    def _items(self, where: Document, offset: int = 0, limit: int | None = None) -> Iterator[list[Item]]:
        for documents in self.batches(where, dict.fromkeys(ITEM_FIELDS, 1), offset, limit):
            yield list(map(partial(self._item, self.ttl, datetime.now(UTC)), documents))

    def _item(self, ttl: timedelta | None, now: datetime, document: Document) -> Item:
        expires_at = self.expiry(document.get("updated_at"), ttl)
        return read_item(
            self.namespace(str(document[PATH])),
            str(document["key"]),
            document.get("value", b""),
            document.get("created_at"),
            document.get("updated_at"),
            expires_at,
            expires_at is not None and expires_at < now,
            ttl / timedelta(minutes=1) if ttl and expires_at else None,
        )

    @collector_paused()
    def _count(self) -> list[NamespaceCount]:
        def counted(where: Document) -> Counter[str]:
            rows = self._aggregate(where, {"$group": {"_id": f"${PATH}", "count": {"$sum": 1}}})
            return Counter({row["_id"]: row["count"] for row in rows if isinstance(row["_id"], str)})

        # Each of these is answered by an index, which one pass that told all three would not be.
        no_ttl = items = counted({PATH: ANY_TEXT, "key": ANY_TEXT})
        expired: Counter[str] = Counter()
        if (ttl := self.ttl) is not None:
            expired = counted({"updated_at": {"$lt": datetime.now(UTC) - ttl}})
            no_ttl = counted({"updated_at": {"$not": {"$gte": datetime.min}}})
        counts = [NamespaceCount(self.namespace(path), items[path], expired[path], no_ttl[path]) for path in items]
        return sorted(counts, key=itemgetter(0))

    def _due_within(self, span: timedelta | None) -> Any:
        """The expression for an item that expires that soon, or for None at all."""
        if (ttl := self.ttl) is None:
            return False
        is_dated = {"$eq": [{"$type": "$updated_at"}, "date"]}
        if span is None:
            return is_dated
        return {"$and": [is_dated, {"$lt": ["$updated_at", datetime.now(UTC) + span - ttl]}]}

    def _by_kind(self, kinds: Sequence[Any]) -> Iterator[tuple[Namespace, list[int]]]:
        """For each namespace, the count of each kind and then its bytes. The last kind is of items that fit none."""
        branches = [{"case": case, "then": number} for number, case in enumerate(kinds)]
        group = {"path": f"${PATH}", "kind": {"$switch": {"branches": branches, "default": len(kinds)}}}
        sums = {"$group": {"_id": group, "count": {"$sum": 1}, "size": {"$sum": VALUE_SIZE}}}
        width = len(kinds) + 1
        totals: dict[Namespace, list[int]] = {}
        for row in self._aggregate({PATH: {"$type": "string"}, "key": {"$type": "string"}}, sums):
            amounts = totals.setdefault(self.namespace(str(row["_id"]["path"])), [0] * 2 * width)
            amounts[row["_id"]["kind"]], amounts[width + row["_id"]["kind"]] = row["count"], row["size"]
        return iter(sorted(totals.items()))


def embedding_fields(fields: Document) -> list[str]:
    """`embedding`, or a vector under another name in a document that the Store has indexed."""

    def is_vector(value: object) -> bool:
        return isinstance(value, list) and bool(value) and all(isinstance(it, float) for it in value)

    others = (name for name in fields if name not in OWN_FIELDS and "namespace_prefix" in fields)
    return [name for name in others if name == "embedding" or is_vector(fields[name])]


def _as_many_as_fit(cursor: Iterator[Document]) -> tuple[list[Document], bool]:
    """Some documents with their values as JSON, and whether their size ended the batch."""
    documents, size = [], 0
    for document in cursor:
        documents.append(document)
        if "value" in document:
            document["value"] = to_json(document["value"])
            if (size := size + len(document["value"])) > _BYTES_PER_READ:
                return documents, True
    return documents, False


def _pattern(clue: Clue) -> str:
    """The clue's longest piece, to be found literally. Empty if there is none to look for."""
    piece = max(clue, key=len, default="")[:_LONGEST_PIECE]
    return re.escape(piece) if piece.isprintable() else ""


def _key_matches(pattern: str) -> Document:
    return {"$regexMatch": {"input": "$key", "regex": pattern}}
