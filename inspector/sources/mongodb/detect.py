"""Which collections hold a saver and a Store. Every name can be changed, so they are told by their fields."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Literal

from inspector.model.errors import ChoiceError, SourceError
from inspector.model.language import tr
from inspector.sources.mongodb.address import CHECKPOINTS_OPTION, STORE_OPTION, WRITES_OPTION
from inspector.sources.mongodb.client import CollectionName, MongoReader, one_of
from inspector.sources.mongodb.errors import MongoRefusalError

Role = Literal["checkpoints", "writes", "store"]
Saver = tuple[CollectionName, CollectionName]
"""The checkpoints and their writes."""

_IDS = {"thread_id", "checkpoint_ns", "checkpoint_id"}
_FIELDS: dict[Role, set[str]] = {
    "writes": {*_IDS, "task_id", "channel"},
    "checkpoints": {*_IDS, "checkpoint"},
    "store": {"namespace", "key", "value", "updated_at"},
}
_INDEXES: dict[Role, list[set[str]]] = {
    "writes": [{*_IDS, "task_id", "idx"}],
    "checkpoints": [_IDS],
    "store": [{"namespace_str", "key"}, {"namespace", "key"}],
}
_USUAL: dict[Role, str] = {"checkpoints": "checkpoints", "writes": "checkpoint_writes", "store": "persistent-store"}
_OPTIONS: dict[Role, str] = {"checkpoints": CHECKPOINTS_OPTION, "writes": WRITES_OPTION, "store": STORE_OPTION}
_USUAL_DATABASE = "checkpointing_db"
_SERVERS_OWN = ("admin", "config", "local")
_MOST_DATABASES = 50
_MOST_COLLECTIONS = 100


class ServerSurvey:
    """The LangGraph collections on one server. A database is looked into only when it is asked about."""

    def __init__(self, reader: MongoReader) -> None:
        self._reader = reader
        self._address = reader.address
        self._named = None if reader.address.database in _SERVERS_OWN else reader.address.database
        self._roles: dict[str, dict[CollectionName, Role]] = {}
        self._filled: set[CollectionName] = set()
        self._refusals: dict[str, MongoRefusalError] = {}

    @cached_property
    def databases(self) -> list[str]:
        """Those that hold a saver or a Store, and that this account may read."""
        names = [_USUAL_DATABASE]
        with suppress(MongoRefusalError):
            listed = self._reader.command("admin", {"listDatabases": 1, "nameOnly": True, "authorizedDatabases": True})
            names = [it["name"] for it in listed["databases"] if it["name"] not in _SERVERS_OWN]
        if len(names) > _MOST_DATABASES:
            said = tr("{0} has too many databases to look through; name one in the URL, as in mongodb://HOST/DATABASE.")
            raise SourceError(said.format(self._address.label(None)))
        return sorted(filter(self._in, names))

    def choose(
        self, database: str | None, store_name: str | None, notes: list[str]
    ) -> tuple[Saver | None, CollectionName | None]:
        savers, stores = self.in_scope(database, "checkpoints"), self.in_scope(database, "store")
        if store_name is not None and stores and not self._address.option(STORE_OPTION):
            stores = self._called(store_name, stores, "store")
        saver, store = self._one(savers, "checkpoints"), self._one(stores, "store")
        if not saver and not store:
            raise self._nothing_in(self._scope(database)[0])
        return (saver, self._writes_of(saver, notes)) if saver else None, store

    def in_scope(self, database: str | None, role: Role) -> list[CollectionName]:
        """The collections of one role in the database that is meant. The URL may name one."""
        found = [it for name in self._scope(database) for it, held in self._in(name).items() if held == role]
        name = self._address.option(_OPTIONS[role])
        return found if name is None else self._called(name, found, role)

    def _scope(self, chosen: str | None) -> Sequence[str]:
        # `--schema` may be meant for a PostgreSQL source beside this one.
        for name in filter(None, (chosen, self._named)):
            if self._in(name):
                return [name]
        if not (chosen or self._named) and self.databases:
            return self.databases
        raise self._nothing_in(chosen or self._named)

    def _nothing_in(self, database: str | None) -> SourceError:
        label = self._address.label(database)
        if database in self._refusals:
            return self._refusals[database]
        if others := [name for name in self.databases if name != database]:
            said = tr("{0} has no LangGraph collections; name the database {1} in the URL, or with --schema.")
            return ChoiceError(said.format(label, tr(" or ").join(map(repr, others))))
        said = tr("{0} has no LangGraph collections that this account may read; check the address, or run the agent.")
        return SourceError(said.format(label))

    def _called(self, name: str, found: Sequence[CollectionName], role: Role) -> list[CollectionName]:
        if called := [it for it in found if it.name == name]:
            return called
        said = tr("{0} has no collection {1!r} that fits {2}; those that fit: {3}.")
        label = self._address.label(self._address.database)
        raise SourceError(said.format(label, name, _OPTIONS[role], _listed(found) or tr("none")))

    def _one(self, found: Sequence[CollectionName], role: Role) -> CollectionName | None:
        # The libraries make their collections as soon as they are constructed, so empty ones are often left over.
        found = [it for it in found if it in self._filled] or sorted(found, key=lambda it: it.name != _USUAL[role])[:1]
        if len(found) < 2:
            return found[0] if found else None
        if len(databases := sorted({it.database for it in found})) > 1:
            said = tr("{0} has LangGraph collections in several databases; name {1} in the URL, or with --schema.")
            raise ChoiceError(said.format(self._address.label(None), tr(" or ").join(map(repr, databases))))
        label = self._address.label(databases[0])
        if role == "store":
            said = tr("{0} has several Store tables; choose one of {1} with --store-table.")
            raise ChoiceError(said.format(label, _listed(found)), "store_table")
        said = tr("{0} has several checkpointers; add {1}=NAME to the URL's options, with one of {2}.")
        raise SourceError(said.format(label, _OPTIONS[role], _listed(found)))

    def _writes_of(self, saver: CollectionName, notes: list[str]) -> CollectionName:
        """A collection that is this saver's by its name, or else by holding writes of its threads."""
        roles = self._in(saver.database)
        found = [it for it, role in roles.items() if role == "writes"]
        if (name := self._address.option(WRITES_OPTION)) is not None:
            return self._called(name, found, "writes")[0]
        if len(found) > 1 or [*roles.values()].count("checkpoints") > 1:
            some = self._reader.aggregate(saver, {"$limit": 50}, {"$project": dict.fromkeys(_IDS, 1)})
            where = {field: one_of(it.get(field) for it in some) for field in _IDS}
            linked = [it for it in found if self._reader.first(it, where)]
            found = linked or [it for it in found if it not in self._filled]
        if writes := self._one(found, "writes"):
            return writes
        said = tr("No collection of writes was found for {0}, so files and messages may be missing; name it with {1}.")
        notes.append(said.format(saver, WRITES_OPTION))
        return saver._replace(name=f"{saver.name}.no-writes")

    def _in(self, database: str) -> dict[CollectionName, Role]:
        if database not in self._roles:
            roles = self._roles[database] = {}
            for name in self._collections(database):
                try:
                    if role := self._role(CollectionName(database, name)):
                        roles[CollectionName(database, name)] = role
                except MongoRefusalError as refusal:
                    self._refusals[database] = refusal
        return self._roles[database]

    def _collections(self, database: str) -> Collection[str]:
        if any(character in database for character in ' ./\\"$\0'):
            return ()
        try:
            names = self._reader.run(
                lambda session: self._reader.client[database].list_collection_names(session, authorizedCollections=True)
            )
        except MongoRefusalError as refusal:
            self._refusals[database] = refusal
            return ()
        if len(names) > _MOST_COLLECTIONS:
            given = {*_USUAL.values(), *map(self._address.option, _OPTIONS.values())}
            names = [it for it in names if it in given or any(word in it.lower() for word in ("checkpoint", "store"))]
        return sorted(name for name in names if not name.startswith("system."))

    def _role(self, collection: CollectionName) -> Role | None:
        names = {"$map": {"input": {"$objectToArray": "$$ROOT"}, "in": "$$this.k"}}
        if samples := self._reader.aggregate(collection, {"$limit": 5}, {"$project": {"names": names}}):
            self._filled.add(collection)
            return next((role for role, fields in _FIELDS.items() for it in samples if fields <= {*it["names"]}), None)
        keys = [set(index["key"]) for index in self._reader.indexes(collection)]
        by_index = (role for role, indexes in _INDEXES.items() if any(it in keys for it in indexes))
        return next(by_index, next((role for role, name in _USUAL.items() if name == collection.name), None))


def _listed(collections: Sequence[CollectionName]) -> str:
    return ", ".join(repr(it.name) for it in collections)
