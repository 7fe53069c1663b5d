"""Deleting and editing `MongoDBStore`'s items, and putting them back."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from typing import Any

import bson
from bson.errors import BSONError

from inspector.formats.times import read_time
from inspector.model.cleanup import Action, Noun
from inspector.model.editing import Ttl
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, Namespace
from inspector.sources.cancellation import Cancellation
from inspector.sources.mongodb.client import MARK, Document, is_text, one_of
from inspector.sources.mongodb.store import (
    OLD_MARK,
    PATH,
    SEPARATOR,
    VALUE_SIZE,
    MongoStore,
    embedding_fields,
)
from inspector.sources.mongodb.values import from_json, has_special_parts, to_json
from inspector.sources.mongodb.writing.documents import Documents, HeldDocument, WritableCollections
from inspector.sources.writable.protocols import (
    Batch,
    CandidateRow,
    HeldItem,
    ItemChange,
    Key,
    LeftAlone,
    Save,
    StoreWriter,
    Tables,
    TtlRoom,
    VectorRoom,
    Vectors,
    WholeItem,
    WritableStore,
)

_LARGEST_VALUE = 16 * 2**20 - 2**16
_DEEPEST = 99
_TRIES = 3
_SAMPLED = 20


class WritableMongoStore(WritableCollections, WritableStore):
    """A key's namespace is spelled as a JSON list, since a label may hold a dot."""

    columns = ("namespace", "key", "document")
    has_own_limits = True
    store: MongoStore

    def __init__(self, store: MongoStore, cancellation: Cancellation) -> None:
        super().__init__(store)
        self.server, self.collections = store.server, (store.collection,)

    @property
    def joiner(self) -> str:
        """What the library joins labels with."""
        return SEPARATOR if self.store.is_old else self.store.separator

    def open(self, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None) -> StoreWriter:
        return _MongoStoreWriter(self)

    def prefix(self, namespace: Namespace) -> str:
        return _key(namespace, "")[0]

    def locate(self, key: Key) -> tuple[Namespace, str]:
        return tuple(json.loads(key[0])), key[1]

    def why_not(self, action: Action) -> str | None:
        if action != "ttl":
            return None
        return tr(
            "An item in MongoDB has no TTL of its own: one index expires the whole collection, so change default_ttl"
            " and that index instead."
        )

    def check_ttl(self, ttl: Ttl) -> None:
        raise BadInputError(self.why_not("ttl"))

    def check_item(self, namespace: Namespace, text: str) -> None:
        if any(self.joiner in label for label in namespace):
            raise BadInputError(tr("This Store refuses a label with {0} in it; choose another.").format(self.joiner))
        value = json.loads(text)
        try:
            if _depth(value) <= _DEEPEST and len(bson.encode(value)) <= _LARGEST_VALUE:
                return
            said = tr("MongoDB can't hold a value of over 16 MiB, or nested over 100 levels deep; make it smaller.")
        except OverflowError:
            said = tr("MongoDB can't hold a whole number of over 64 bits; put it in quotes.")
        except BSONError:
            said = tr("MongoDB can't hold a field whose name has a NUL character; rename it.")
        raise BadInputError(said)

    def can_look_up(self, name: str) -> bool:
        return is_text(name)

    def find_items(self, query: ItemQuery, age: timedelta | None = None) -> Iterator[CandidateRow]:
        store, ttl = self.store, self.store.ttl
        where = store.condition(query)
        if age is not None:
            now = datetime.now(UTC)
            cutoff = now - min(age, now - datetime.min.replace(tzinfo=UTC))
            where = {"$and": [where, {"updated_at": {"$lt": cutoff}}]}
        fields = {"mark": f"${OLD_MARK}" if store.is_old else MARK, "size": VALUE_SIZE, "updated_at": 1}
        for rows in store.batches(where, fields):
            for row in rows:
                key, updated_at = _key(store.namespace(row[PATH]), row["key"]), row.get("updated_at")
                yield CandidateRow(key, row["mark"], row["size"], updated_at, store.expiry(updated_at, ttl))

    def whole_items(self, query: ItemQuery) -> Iterator[list[WholeItem]]:
        for page in super().whole_items(query):
            # JSON spells a date or the like with a `$`, and only the document tells it from a field of that name.
            keys = {_key(it.namespace, it.key): at for at, it in enumerate(page) if b'{"$' in it.value}
            for key, held in self.documents(list(keys)).items():
                if _value(held) == page[keys[key]].value and has_special_parts(value := held.fields["value"]):
                    page[keys[key]] = page[keys[key]]._replace(native=value)
            yield page

    def held(self, keys: Sequence[Key]) -> Mapping[Key, HeldItem]:
        return {
            key: HeldItem(_value(it) or b"", it.fields.get("created_at"), CandidateRow(key, it.mark, len(it.data)))
            for key, it in self.documents(keys).items()
        }

    def documents(self, keys: Sequence[Key]) -> dict[Key, HeldDocument]:
        found = Documents(self.server, self.store.collection).read(self.at(keys)) if keys else []
        return {self.key_of(it.fields): it for it in found}

    def ttl_room(self) -> TtlRoom:
        return TtlRoom(for_all=self.store.ttl, drops_expired=True)

    def vector_room(self) -> VectorRoom | None:
        """An index that embeds by itself is given text, and no vector."""
        sample = self._indexed[1]
        return None if isinstance(sample, str) else VectorRoom(1, len(sample) or None, named=False)

    def copying_notes(self) -> Sequence[str]:
        return [tr("MongoDB keeps times to the millisecond.")]

    def embedding(self, labels: Namespace, vectors: Vectors) -> Document:
        """The fields by which the Store's index finds an item."""
        if not vectors:
            return {}
        paths = [self.joiner.join(labels[:end]) for end in range(1, len(labels) + 1)]
        return {self._indexed[0]: [*map(float, list(vectors.values())[-1])], "namespace_prefix": paths}

    @cached_property
    def _indexed(self) -> tuple[str, Any]:
        """The name that this Store gives the embedding, and one of them."""
        where = {"namespace_prefix": {"$exists": True}}
        for fields in self.server.aggregate(self.store.collection, {"$match": where}, {"$limit": _SAMPLED}):
            for name in embedding_fields(fields):
                return name, fields[name] or ()
        return "embedding", ()

    def saved_items(self, tables: Tables, batch: Batch) -> Iterator[tuple[Key, Any, Any]]:
        ttl = self.store.ttl
        for namespace, key, data in batch.before[0]:
            fields = bson.decode(data, self.server.client.codec_options)
            yield (namespace, key), to_json(fields.get("value")), self.store.expiry(fields.get("updated_at"), ttl)

    def has_vectors(self) -> bool:
        return self.server.first(self.store.collection, {"namespace_prefix": {"$exists": True}}) is not None

    def vector_names(self, item: Item) -> Sequence[str]:
        """The document doesn't say which field was embedded, so it is `$`, the whole value."""
        found = self.server.aggregate(self.store.collection, {"$match": self.at([_key(item.namespace, item.key)])})
        return ["$"] if any(map(embedding_fields, found)) else []

    def at(self, keys: Sequence[Key]) -> Document:
        """The condition that matches these items."""
        names: dict[str, list[str]] = {}
        for namespace, name in keys:
            names.setdefault(namespace, []).append(name)
        return {"$or": [self._in(json.loads(namespace)) | {"key": one_of(it)} for namespace, it in names.items()]}

    def key_of(self, fields: Document) -> Key:
        namespace = fields["namespace"] if self.store.is_old else self.store.namespace(fields[PATH])
        return _key(namespace, fields["key"])

    def _in(self, labels: list[str]) -> Document:
        return {"namespace": {"$eq": labels}} if self.store.is_old else {PATH: one_of([self.joiner.join(labels)])}


class _MongoStoreWriter(StoreWriter):
    def __init__(self, target: WritableMongoStore) -> None:
        self.tables = target.tables
        self._target = target
        self._items = Documents(target.server, target.store.collection)
        self._items.check_rights()

    def delete(self, found: Sequence[CandidateRow], save: Save) -> LeftAlone:
        held = self._read([it.key for it in found])
        left: LeftAlone = {it.key: "gone" for it in found if it.key not in held}
        left |= {it.key: "changed" for it in found if it.key in held and held[it.key].mark != it.mark}
        if keys := [it.key for it in found if it.key not in left]:
            save(Batch(keys, [[(*key, held[key].data) for key in keys]], [()]))
            for staying in self._items.delete([held[key] for key in keys]):
                left[self._target.key_of(staying.fields)] = "changed"
        return left

    def put(self, changes: Sequence[ItemChange], save: Save) -> LeftAlone:
        """The agent's `get` rewrites `updated_at`, which is no reason to refuse an edit, so a step is tried again."""
        left: LeftAlone = {it.key: "changed" for it in changes}
        for _ in range(_TRIES):
            held = self._read([it.key for it in changes])
            new = {it.key: self._edited(it, held.get(it.key)) for it in changes if _value(held.get(it.key)) == it.base}
            if not new:
                break
            before = [(*key, held[key].data) for key in new if key in held]
            save(Batch(list(new), [before], [[(*key, data) for key, data in new.items()]]))
            if written := self._write(new, held):
                return {key: reason for key, reason in left.items() if key not in written}
        return left

    def copy_in(self, items: Mapping[Key, WholeItem], bases: Mapping[Key, bytes], save: Save) -> LeftAlone:
        held = self._read(list(items))
        free = (key for key in items if key not in held or _value(held[key]) == bases.get(key))
        if new := {key: self._whole(key, items[key], held.get(key)) for key in free}:
            before = [(*key, held[key].data) for key in new if key in held]
            save(Batch(list(new), [before], [[(*key, data) for key, data in new.items()]]))
        written = self._write(new, held)
        return {key: "changed" for key in items if key not in written}

    def restore(self, batch: Batch, action: Action, *, renew: bool) -> LeftAlone:
        before, after = ({tuple(row[:2]): row[2] for row in side[0]} for side in (batch.before, batch.after))
        left: LeftAlone = {}
        waiting = list(batch.keys)
        for _ in range(_TRIES):
            held = self._read(waiting)
            for key in waiting:
                now = self._essence(held[key].data if key in held else None)
                if now != self._essence(after.get(key)):
                    left[key] = "in place" if now == self._essence(before.get(key)) else "newer"
            waiting = [key for key in waiting if key not in left]
            old = partial(self._as_before, renew=renew)
            written = self._write(
                {key: old(before[key], after.get(key), held.get(key)) for key in waiting if key in before}, held
            )
            staying = self._items.delete([held[key] for key in waiting if key not in before and key in held])
            waiting = [key for key in waiting if key in before and key not in written]
            waiting += (self._target.key_of(it.fields) for it in staying)
        return left | dict.fromkeys(waiting, "newer")

    def close(self) -> None:
        """The connection is the reader's."""

    def _read(self, keys: Sequence[Key]) -> dict[Key, HeldDocument]:
        return self._target.documents(keys)

    def _write(self, documents: dict[Key, bytes], held: dict[Key, HeldDocument]) -> set[Key]:
        """Returns the keys that were written. An item that exists is replaced, so the agent never finds it missing."""
        absent = [key for key in documents if key not in held]
        taken = self._items.insert([documents[key] for key in absent])
        inserted = {key for number, key in enumerate(absent) if number not in taken}
        return inserted | {
            key for key, data in documents.items() if key in held and self._items.replace(held[key], data)
        }

    def _edited(self, change: ItemChange, held: HeldDocument | None) -> bytes:
        """The document as the Store would write it."""
        labels, key = self._target.locate(change.key)
        now, embedding = datetime.now(UTC), self._target.embedding(labels, change.vectors)
        if held and embedding and change.value is None and change.ttl == "keep":
            return self._encode(held.fields | embedding)
        if change.value is None or change.ttl != "keep":
            raise BadInputError(self._target.why_not("ttl"))
        if held:
            stale = [] if change.kept_vectors(["$"]) else embedding_fields(held.fields)
            fields = {name: value for name, value in held.fields.items() if name not in stale}
        else:
            self._target.check_item(labels, change.value)
            fields = self._new(labels, key, now)
        value = from_json(change.value, fields.get("value"))
        return self._encode(fields | {"updated_at": now, "value": value} | embedding)

    def _whole(self, key: Key, item: WholeItem, replaced: HeldDocument | None) -> bytes:
        (labels, name), now = self._target.locate(key), datetime.now(UTC)
        fields = self._new(labels, name, read_time(item.created_at) or now)
        fields |= {"_id": replaced.fields["_id"]} if replaced else {}
        fields |= {"updated_at": read_time(item.updated_at) or now, "value": item.native or json.loads(item.value)}
        return self._encode(fields | self._target.embedding(labels, item.vectors))

    def _new(self, labels: Namespace, key: str, created_at: datetime) -> Document:
        path = self._target.joiner.join(labels)
        return {"_id": bson.ObjectId(), "key": key, PATH: path, "created_at": created_at, "namespace": list(labels)}

    def _as_before(self, before: bytes, after: bytes | None, held: HeldDocument | None, *, renew: bool) -> bytes:
        """The saved document, but with the time of any later read, which renewed it."""
        fields, store = self._items.decode(before), self._target.store
        updated_at = fields.get("updated_at")
        if held and after and held.fields.get("updated_at") != self._items.decode(after).get("updated_at"):
            updated_at = held.fields.get("updated_at")
        now = datetime.now(UTC)
        if renew and (store.expiry(updated_at, store.ttl) or now) < now:
            updated_at = now
        return before if updated_at == fields.get("updated_at") else self._encode(fields | {"updated_at": updated_at})

    def _essence(self, data: bytes | None) -> bytes | None:
        """A document without the time that each read rewrites."""
        fields = self._items.decode(data) if data else {}
        return data and self._encode({name: fields[name] for name in sorted(fields) if name != "updated_at"})

    def _encode(self, fields: Document) -> bytes:
        return bson.encode(fields, codec_options=self._target.server.client.codec_options)


def _key(namespace: Sequence[str], key: str) -> Key:
    return json.dumps(namespace, ensure_ascii=False), key


def _value(held: HeldDocument | None) -> bytes | None:
    """As `Item.raw` has it."""
    return held and (to_json(held.fields["value"]) if "value" in held.fields else b"")


def _depth(value: object) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)
