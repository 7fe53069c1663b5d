"""Reading whole documents for the undo file, and changing those that are still as they were read."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import bson
from bson.raw_bson import RawBSONDocument
from pymongo import DeleteOne, ReadPreference, WriteConcern
from pymongo.errors import BulkWriteError, DuplicateKeyError

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.mongodb.client import MARK, CollectionName, Document, MongoReader
from inspector.sources.mongodb.errors import MongoRefusalError
from inspector.sources.writable.protocols import Tables, Writable

_DUPLICATE = 11000
_IDS_PER_READ = 5_000


class HeldDocument(NamedTuple):
    """A document as it was read: its bytes, its mark, and its fields decoded."""

    data: bytes
    mark: int
    fields: Document

    @property
    def unchanged(self) -> Document:
        """The condition that it is still so. `$eq` keeps a stored id from being read as an operator."""
        return {"_id": {"$eq": self.fields["_id"]}, "$expr": {"$eq": [MARK, self.mark]}}


class WritableCollections(Writable):
    """What the Store's and the saver's writing sides share. The first collection names them."""

    server: MongoReader
    collections: Sequence[CollectionName]
    columns: Sequence[str]

    @property
    def tables(self) -> Tables:
        return [(collection.name, self.columns) for collection in self.collections]

    @property
    def name(self) -> str:
        return f"{self.server.address.label(self.collections[0].database)} ({self.collections[0].name})"

    @property
    def identity(self) -> str:
        """The collection's UUID, which every member of a cluster shares. Where that isn't told, its address."""
        database, name = self.collections[0]
        with suppress(MongoRefusalError):
            listed = self.server.command(database, {"listCollections": 1, "filter": {"name": name}})
            for collection in listed["cursor"]["firstBatch"]:
                if uuid := collection.get("info", {}).get("uuid"):
                    return f"mongodb:{uuid.hex() if isinstance(uuid, bytes) else uuid.hex}"
        return f"mongodb://{self.server.address.hosts}/{database}.{name}"

    def check_tables(self, saved: Tables) -> None:
        if [(name, tuple(columns)) for name, columns in saved] != self.tables:
            said = tr("This change was made in the collections {0}; name those in the URL to undo it.")
            raise SourceError(said.format(", ".join(name for name, _ in saved)))


class Documents:
    """One collection on the primary. Nothing here is cancelled, so that no step stops halfway."""

    def __init__(self, server: MongoReader, name: CollectionName) -> None:
        self._server = server
        collection = server.client[name.database][name.name]
        self._codec = collection.codec_options
        self._collection: Any = collection.with_options(
            self._codec.with_options(document_class=RawBSONDocument),
            ReadPreference.PRIMARY,
            # What became of a write must be known.
            None if collection.write_concern.acknowledged else WriteConcern(w=1),
        )

    def check_rights(self) -> None:
        """Fails for an account that may only read, before an undo file is begun. It matches no document."""
        with self._server.explained(writing=True):
            self._collection.delete_one({"_id": {"$in": []}})

    def decode(self, data: bytes) -> Document:
        fields: Document = bson.decode(data, self._codec)
        return fields

    def read(self, where: Document) -> list[HeldDocument]:
        stages = [{"$match": where}, {"$project": {"_id": 0, "mark": MARK, "whole": "$$ROOT"}}]
        with self._server.explained():
            found = ((bytes(it["whole"].raw), it["mark"]) for it in self._collection.aggregate(stages))
            return [HeldDocument(data, mark, self.decode(data)) for data, mark in found]

    def values(self, field: str, where: Document) -> list[Any]:
        """One field of each document that matches."""
        with self._server.explained():
            return [self.decode(it.raw).get(field) for it in self._collection.find(where, {field: 1})]

    def delete(self, held: Sequence[HeldDocument]) -> list[HeldDocument]:
        """In this order. Returns those that stay, since they have changed."""
        with self._server.explained(writing=True):
            requests = [DeleteOne(it.unchanged) for it in held]
            if not held or self._collection.bulk_write(requests).deleted_count == len(held):
                return []
        staying: set[str] = set()
        for start in range(0, len(held), _IDS_PER_READ):
            ids = [it.fields["_id"] for it in held[start : start + _IDS_PER_READ]]
            staying.update(map(repr, self.values("_id", {"_id": {"$in": ids}})))
        return [it for it in held if repr(it.fields["_id"]) in staying]

    def insert(self, documents: Sequence[bytes]) -> set[int]:
        """Returns the positions of those whose place is taken."""
        with self._server.explained(writing=True):
            try:
                if documents:
                    self._collection.insert_many(list(map(RawBSONDocument, documents)), ordered=False)
            except BulkWriteError as error:
                failures = error.details["writeErrors"]
                if error.details["writeConcernErrors"] or any(it["code"] != _DUPLICATE for it in failures):
                    raise
                return {it["index"] for it in failures}
        return set()

    def replace(self, held: HeldDocument, document: bytes) -> bool:
        with self._server.explained(writing=True), suppress(DuplicateKeyError):
            return bool(self._collection.replace_one(held.unchanged, RawBSONDocument(document)).matched_count)
        return False
