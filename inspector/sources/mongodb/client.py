"""A connection that only reads. Each read runs in a thread, so that a cancel ends it at once, on the server too."""

import re
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from bson.errors import BSONError
from pymongo import MongoClient, uri_parser
from pymongo.client_session import ClientSession
from pymongo.errors import ConfigurationError, OperationFailure, PyMongoError

from inspector.model.credentials import CredentialError
from inspector.model.errors import BadInputError, CancelledError
from inspector.model.language import tr
from inspector.sources.blocking_calls import in_thread, result_of
from inspector.sources.cancellation import Cancellation
from inspector.sources.mongodb.address import OWN_OPTIONS, MongoAddress
from inspector.sources.mongodb.errors import MongoRefusalError, explain

T = TypeVar("T")
Document = dict[str, Any]

ANY_TEXT = {"$gte": ""}
"""Matches every string and nothing else, and an index can answer it alone."""
MARK = {"$toHashedIndexKey": "$$ROOT"}
"""A hash of the whole document, which the server works out."""

# Used unless the address sets them. A server that misses a heartbeat has its reads interrupted by the driver.
_DEFAULTS = {"appName": "memory-inspector", "serverSelectionTimeoutMS": 5_000, "connectTimeoutMS": 10_000}
_DECODING: Document = {
    "tz_aware": True,
    "datetime_conversion": "DATETIME_AUTO",
    "unicode_decode_error_handler": "replace",
}
_OUT_OF_MEMORY = (292, 146, 16819, 16945)  # the last two are of servers before 4.4
_LONGEST_READ_MS = 300_000
_CLOSING_SECONDS = 1
_BLIND_STAMP_SECONDS = 2
_SURROGATE = re.compile("[\ud800-\udfff]")


class CollectionName(NamedTuple):
    database: str
    name: str

    def __str__(self) -> str:
        return f"{self.database}.{self.name}"


def is_text(name: object) -> bool:
    """Whether BSON can hold it as a string. Nothing else goes into a query, where a document would be an operator."""
    return isinstance(name, str) and not _SURROGATE.search(name)


def one_of(names: Iterable[object]) -> Document:
    """The condition that a field is one of these texts."""
    return {"$in": list(filter(is_text, names))}


class MongoReader:
    def __init__(self, address: MongoAddress, cancellation: Cancellation, notes: list[str]) -> None:
        self.address = address
        self.cancellation = cancellation
        self._kills: list[Future[None]] = []
        label = address.label(address.database)
        if address.logs_in_by_password and not address.secret:
            raise CredentialError(tr("MongoDB ({0}) wants a password; put it in the URL.").format(label), label=label)
        url = address._replace(options=tuple(_driver_options(address, notes))).url
        defaults: Document = {name: value for name, value in _DEFAULTS.items() if address.option(name) is None}
        # Making the client looks up the hosts of a `mongodb+srv://` name.
        making: Future[MongoClient[Document]] = in_thread(lambda: MongoClient(url, **defaults, **_DECODING))
        try:
            self.client = result_of(making, cancellation)
        except CancelledError:
            making.add_done_callback(lambda made: None if made.exception() else made.result().close())
            raise
        except (PyMongoError, ValueError, OSError) as error:
            raise explain(error, address) from None

    def run(self, read: Callable[[ClientSession], T]) -> T:
        """`read` gives the session to each of its commands, and returns no open cursor."""
        self.cancellation.check()
        session_id: Future[Mapping[str, Any]] = Future()
        given_up = False

        def work() -> T:
            with self.client.start_session(causal_consistency=False) as session:
                session_id.set_result(session.session_id)
                try:
                    return read(session)
                finally:
                    if given_up:  # The next read must not be handed this session before it is killed.
                        wait(self._kills)

        def kill() -> None:
            with suppress(PyMongoError):
                self.client.admin.command("killSessions", [session_id.result(_CLOSING_SECONDS)])

        with self.explained():
            running = in_thread(work)
            try:
                return result_of(running, self.cancellation)
            except (CancelledError, KeyboardInterrupt):
                given_up = True
                if not running.done():
                    self._kills = [*(it for it in self._kills if not it.done()), in_thread(kill)]
                raise

    def scan(self, source: CollectionName, stages: Sequence[Document], take: Callable[[Iterator[Document]], T]) -> T:
        """What `take` makes of a pipeline's results. It may stop early, and runs in the read's thread."""

        def read(session: ClientSession) -> T:
            collection = self.client[source.database][source.name]
            start = partial(collection.aggregate, [*stages], session, maxTimeMS=_LONGEST_READ_MS)
            try:
                cursor = start(allowDiskUse=False)  # With leave to use it, some builds spill even a small grouping.
            except OperationFailure as error:
                if error.code not in _OUT_OF_MEMORY:
                    raise
                cursor = start(allowDiskUse=True)
            with cursor:
                return take(cursor)

        return self.run(read)

    def aggregate(self, source: CollectionName, *stages: Document) -> list[Document]:
        return self.scan(source, stages, list)

    def first(self, source: CollectionName, where: Document, *fields: str) -> Document | None:
        """Any one document that matches, with only these fields."""
        projection = dict.fromkeys(("_id", *fields), 1)
        return next(iter(self.aggregate(source, {"$match": where}, {"$limit": 1}, {"$project": projection})), None)

    def command(self, database: str, command: Document) -> Document:
        return self.run(lambda session: self.client[database].command(command, session=session))

    def indexes(self, source: CollectionName) -> list[Mapping[str, Any]]:
        return self.run(lambda session: list(self.client[source.database][source.name].list_indexes(session)))

    def ttl_seconds(self, source: CollectionName, field: str) -> float | None:
        """How long after the time in `field` the server deletes a document. An index over only some doesn't count."""
        on_field = (it for it in self.indexes(source) if [*it["key"]] == [field])
        whole = (it for it in on_field if "expireAfterSeconds" in it and "partialFilterExpression" not in it)
        return min((float(it["expireAfterSeconds"]) for it in whole), default=None)

    def stamp(self, *sources: CollectionName) -> Hashable:
        """A replica set tells its last write. Any other server counts the writes to each collection."""
        if last_write := self.command("admin", {"hello": 1}).get("lastWrite"):
            return repr(last_write["opTime"])
        try:
            counts: Document = {"$project": {"_id": 0, "count": 1, "writes": "$latencyStats.writes"}}
            stages: list[Document] = [{"$collStats": {"latencyStats": {}, "count": {}}}, counts]
            return tuple(repr(self.aggregate(source, *stages)) for source in sources)
        except MongoRefusalError:
            return tuple(map(self.rough_count, sources)), time.monotonic() // _BLIND_STAMP_SECONDS

    def rough_count(self, source: CollectionName) -> int:
        """From the collection's own record, with no document read."""
        return int(self.command(source.database, {"count": source.name})["n"])

    def close(self) -> None:
        """Doesn't wait long for a server that has stopped answering."""
        wait(self._kills, _CLOSING_SECONDS)
        wait([in_thread(self.client.close)], _CLOSING_SECONDS)

    @contextmanager
    def explained(self, *, writing: bool = False) -> Iterator[None]:
        try:
            yield
        except (PyMongoError, BSONError) as error:
            raise explain(error, self.address, writing=writing) from None


def _driver_options(address: MongoAddress, notes: list[str]) -> Iterator[str]:
    """Left to itself, the driver passes over a wrong value such as `tls=yes`, and connects without TLS."""
    for pair in address.options:
        name = pair.partition("=")[0]
        if name.lower() in OWN_OPTIONS:
            continue
        try:
            uri_parser.split_options(pair, validate=True, warn=False)
        except (PyMongoError, ValueError, TypeError, OSError) as error:
            is_unknown = isinstance(error, ConfigurationError) and str(error).startswith("Unknown option")
            if is_unknown and not name.lower().startswith(("tls", "ssl")):
                notes.append(tr("The option {0} of the MongoDB URL is not known, so it is ignored.").format(name))
            elif isinstance(error, OSError):
                raise BadInputError(
                    tr("The file in the option {0} can't be read; check its path.").format(name)
                ) from None
            else:
                raise BadInputError(
                    tr("The option {0} of the MongoDB URL is wrong; correct it.").format(name)
                ) from None
        else:
            yield pair
