"""What goes wrong only with MongoDB's saver and Store, for the doctor."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from operator import attrgetter

from inspector.formats.blobs import UnreadableError
from inspector.model.advice import Advice
from inspector.model.findings import SourceFault
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.thread_list import in_batches
from inspector.sources.mongodb.checkpoints import DOCUMENT_SIZE, MongoCheckpoints, at_keys, of_threads
from inspector.sources.mongodb.client import ANY_TEXT, CollectionName, Document, MongoReader, one_of
from inspector.sources.mongodb.store import PATH, MongoStore
from inspector.sources.replay.channels import FILES, MESSAGES
from inspector.sources.replay.records import WriteRecord

_DELTA_COUNTERS = "metadata.counters_since_delta_snapshot"
_CHECKPOINTS_PER_READ = 5_000
# Of the 16 MiB that a document may have.
_NEARLY_FULL = 12 * 2**20
_SHORT_TTL = timedelta(days=1)
_IDS = ("thread_id", "checkpoint_ns", "checkpoint_id")


def saver_faults(saver: MongoCheckpoints) -> Iterator[SourceFault]:
    yield from _expiring_steps(saver)
    if saver.server.first(saver.checkpoints, {}):
        yield from _lacking_index(saver.server, saver.checkpoints, _IDS)
    if saver.server.first(saver.writes, {}):
        yield from _lacking_index(saver.server, saver.writes, (*_IDS, "task_id", "idx"))
    yield from _unlisted(saver.server, saver.checkpoints, "thread_id")
    batches = list(in_batches(saver.list_threads(), _CHECKPOINTS_PER_READ))
    for batch in track(batches, tr("Checking MongoDB's documents"), len(batches)):
        threads = of_threads(thread.thread_id for thread in batch)
        yield from _nearly_full(saver, threads)
        yield from _unsorted_writes(saver, threads)


def store_faults(store: MongoStore) -> Iterator[SourceFault]:
    server, collection = store.server, store.collection
    if any([*it["key"]] == ["namespace", "key"] and it.get("unique") for it in server.indexes(collection)):
        said = tr("{0} has a unique index on namespace and key.").format(collection)
        yield SourceFault("mongodb-label-index", "error", said, _advice("label-index"))
    elif server.first(collection, {}):
        yield from _lacking_index(server, collection, (PATH, "key"))
    yield from _unlisted(server, collection, "key")
    if (ttl := store.ttl) is not None and ttl < _SHORT_TTL:
        said = tr("Every item in {0} is deleted {1:,.0f} seconds after it was last written or read.")
        yield SourceFault(
            "mongodb-short-ttl", "note", said.format(collection, ttl.total_seconds()), _advice("short-ttl")
        )


def _expiring_steps(saver: MongoCheckpoints) -> Iterator[SourceFault]:
    ttls = {it: saver.server.ttl_seconds(it, "created_at") for it in (saver.checkpoints, saver.writes)}
    expiring = [(seconds, collection) for collection, seconds in ttls.items() if seconds is not None]
    at_risk = {"created_at": {"$type": "date"}, _DELTA_COUNTERS: {"$exists": True}}
    if expiring and saver.server.first(saver.checkpoints, at_risk):
        said = tr("Each document in {1} is deleted {0:,.0f} seconds after it was saved, even in a thread still in use.")
        yield SourceFault("mongodb-expiring-steps", "warning", said.format(*min(expiring)), _advice("expiring-steps"))


def _lacking_index(server: MongoReader, collection: CollectionName, fields: Sequence[str]) -> Iterator[SourceFault]:
    if not any(tuple(index["key"]) == tuple(fields) for index in server.indexes(collection)):
        said = tr("{0} has no index on {1}.").format(collection, ", ".join(fields))
        yield SourceFault("mongodb-no-index", "warning", said, _advice("no-index"), detail=str(collection))


def _unlisted(server: MongoReader, collection: CollectionName, field: str) -> Iterator[SourceFault]:
    for row in server.aggregate(collection, {"$match": {field: {"$not": ANY_TEXT}}}, {"$count": "count"}):
        said = tr("Documents in {0} whose {1} is not text: {2:,}.").format(collection, field, row["count"])
        yield SourceFault("mongodb-unlisted", "warning", said, _advice("unlisted"), detail=str(collection))


def _nearly_full(saver: MongoCheckpoints, threads: Document) -> Iterator[SourceFault]:
    largest = {"$group": {"_id": "$thread_id", "size": {"$max": DOCUMENT_SIZE}}}
    large = {"$match": {"size": {"$gt": _NEARLY_FULL}}}
    for row in saver.server.aggregate(saver.checkpoints, {"$match": threads}, largest, large):
        said = tr("A checkpoint takes {0:.1f} of the 16 MiB that a document may have.").format(row["size"] / 2**20)
        yield SourceFault("mongodb-nearly-full", "warning", said, _advice("nearly-full"), row["_id"], detail=row["_id"])


def _unsorted_writes(saver: MongoCheckpoints, threads: Document) -> Iterator[SourceFault]:
    """The run applies a step's writes by task path, and the saver gives them back by task id.

    Messages are left out: a tool's result names its call, so their order doesn't matter.
    """
    channels = {"$ne": MESSAGES, "$not": {"$regex": "^(__|branch:)"}}
    steps = {
        "_id": {field: f"${field}" for field in (*_IDS, "channel")},
        "tasks": {"$addToSet": {"id": "$task_id", "path": "$task_path"}},
    }
    where = threads | {"channel": channels, "task_path": {"$gt": ""}, "task_id": ANY_TEXT}
    shared = {"$match": {"tasks.1": {"$exists": True}}}
    reported = set()
    for row in saver.server.aggregate(
        saver.writes, {"$match": where}, {"$group": steps}, shared, {"$sort": {"_id": 1}}
    ):
        thread_id, ns, at, channel = (str(row["_id"].get(field)) for field in (*_IDS, "channel"))
        paths = [str(task["path"]) for task in sorted(row["tasks"], key=lambda task: str(task["id"]))]
        if (
            paths == sorted(paths)
            or (thread_id, channel) in reported
            or not _is_replayed(saver, thread_id, ns, at, channel)
        ):
            continue
        writes = saver.select_writes(next(at_keys([(thread_id, ns, at)])) | {"channel": one_of([channel])})
        if names := _changed_by_order(saver, writes):
            reported.add((thread_id, channel))
            said = tr("The agent reads parallel writes to {0} back in another order than the run applied them.")
            message, detail = said.format(", ".join(names)), f"{thread_id} {channel}"
            yield SourceFault(
                "mongodb-unsorted-writes", "warning", message, _advice("unsorted"), thread_id, detail=detail
            )


def _is_replayed(saver: MongoCheckpoints, thread_id: str, ns: str, parent: str, channel: str) -> bool:
    """Whether the next checkpoint leaves the channel to be rebuilt from these writes."""
    where = of_threads([thread_id]) | {"checkpoint_ns": one_of([ns]), "parent_checkpoint_id": one_of([parent])}
    counters = (it.metadata.get("counters_since_delta_snapshot") for it in saver.select(where))
    return any(isinstance(it, dict) and channel in it for it in counters)


def _changed_by_order(saver: MongoCheckpoints, as_run: Sequence[WriteRecord]) -> list[str]:
    """The files that end up different or, since another channel's reducer isn't known, that channel's name."""
    as_read = sorted(as_run, key=attrgetter("task_id", "idx"))
    if as_run and as_run[0].channel != FILES:
        return [as_run[0].channel] if [it.data for it in as_run] != [it.data for it in as_read] else []

    def merged(writes: Sequence[WriteRecord]) -> dict[str, object]:
        changes = (it for it in map(saver.decoder.value, writes) if isinstance(it, dict))
        return {
            str(path): it.get("content") if isinstance(it, dict) else it
            for files in changes
            for path, it in files.items()
        }

    try:
        run, read = merged(as_run), merged(as_read)
    except UnreadableError:
        return []
    return sorted(path for path in run if run[path] != read[path])


def _advice(fault: str) -> Advice:
    return {
        "expiring-steps": Advice(
            tr("Steps expire from under their thread"),
            tr("checkpoints that expire one by one"),
            tr(
                "MongoDBSaver's ttl deletes each step by its own age. A deep agent's conversation and files are rebuilt"
                " from its earlier steps, so a thread that outlives the TTL loses them, with no error."
            ),
            tr("Remove the saver's ttl, drop the created_at index of both collections, and delete idle threads whole."),
        ),
        "unsorted": Advice(
            tr("The agent reads back other than it ran"),
            tr("parallel writes that the saver gives back out of order"),
            tr(
                "MongoDBSaver doesn't sort a step's writes as the run did, so the next turn can start from another"
                " value than this one ended with. What is shown here is what the run had."
            ),
            tr("Don't let calls that run side by side write the same file or field. Have the agent write it again."),
        ),
        "nearly-full": Advice(
            tr("A thread is near MongoDB's size limit"),
            tr("checkpoints near the size limit"),
            tr("Each checkpoint is one document. Once one passes the limit it can't be saved, and the run fails."),
            tr("Keep large files in the Store or on disk, and carry on in a new thread."),
        ),
        "no-index": Advice(
            tr("A collection lacks its index"),
            tr("collections without their index"),
            tr("Without it each read goes through the whole collection, and nothing prevents duplicates."),
            tr("Start the agent with an account that may create indexes: the saver and the Store make their own."),
        ),
        "label-index": Advice(
            tr("Namespaces that share a label can't share a key"),
            tr("the Store's old unique index"),
            tr(
                "MongoDB indexes each label alone, so once users.alice has a key, a put of that key in users.bob fails"
                " as a duplicate."
            ),
            tr("Upgrade langgraph-store-mongodb, which replaces the index when the agent starts."),
        ),
        "unlisted": Advice(
            tr("Some documents are not shown"),
            tr("documents whose id is not text"),
            tr("The libraries look threads and items up by text, so neither the agent nor these lists find them."),
            tr("Convert the field to a string, or delete those documents, in mongosh."),
        ),
        "short-ttl": Advice(
            tr("The Store forgets within a day"),
            tr("a TTL that may have been meant in minutes"),
            tr(
                "MongoDBStore reads default_ttl as seconds, where other Stores read minutes. It holds for the whole"
                " collection, and the ttl of a put is ignored."
            ),
            tr(
                "If that is not what you meant, correct default_ttl and drop the index on updated_at, which the Store"
                " never changes once it exists. Otherwise dismiss this."
            ),
        ),
    }[fault]
