"""What the conformance suite doesn't ask: expiry, other layouts, BSON's own types, and the doctor's faults."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import bson
import pytest
from langgraph.checkpoint.mongodb import MongoDBSaver
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.store.mongodb import MongoDBStore

import inspector
from inspector.adapters import ItemQuery, Store
from inspector.model.errors import EncryptionError
from inspector.model.horizons import BUCKETS
from inspector.model.run.request import DEFAULT_ROUTES
from inspector.model.run.script import Identity, Script
from tests.sandbox import runs
from tests.sources.test_store_queries import assert_same_items, put_random_items
from tests.support.agents import Agent, task, write
from tests.support.mongodb import dump
from tests.support.reading import opened

LOOKS = (
    "check",
    "history --thread t",
    "writes",
    "diff --thread t --to-thread t",
    "blame --namespace users.alice.memories --key /m.md",
    "cat --namespace users.alice.memories --key /m.md",
    "search --text one --earlier",
    "doctor",
    "storage",
    "purge --namespace users --all",
    "delete-threads --thread t",
)


def faults(url):
    with opened(url) as sources:
        return {it.code: it for source in (sources.checkpoints, sources.store) if source for it in source.faults()}


def test_a_read_only_account_can_do_all_but_clean_up(mongodb_server, mongodb_url, store, storage, cli):
    agent = Agent(storage)
    agent.run(write("/a.md", "one"), write("/memories/m.md", "one"))
    reader, before = mongodb_server.create_user(mongodb_url, "read"), dump(mongodb_url)
    for command, *options in map(str.split, LOOKS):
        done = cli(command, reader, *options)
        assert done.exit_code in (0, 1), (command, done.stderr)
    for command, *options in map(str.split, LOOKS[-2:]):
        done = cli(command, reader, *options, "--yes")
        assert done.exit_code == 2 and "role readWrite" in done.stderr
    with inspector.open(reader) as memory:
        assert not memory.changes().changes
    assert dump(mongodb_url) == before


def test_the_sandbox_reads_it_and_changes_nothing(mongodb_url, store):
    store.put(("users", "alice", "memories"), "/prefs.md", {"content": "Long answers.\n"})
    before = dump(mongodb_url)
    calls = (runs.edit("/memories/prefs.md", "Long", "Short"),)
    script = Script(calls, DEFAULT_ROUTES, identity=Identity(context={"user_id": "alice"}))
    (edit,) = runs.run(script=script, sources=[mongodb_url]).writes
    assert (edit.before.data, edit.after.data) == (b"Long answers.\n", b"Short answers.\n")
    assert dump(mongodb_url) == before


@pytest.mark.parametrize("layout", ["usual", "own separator", "old"])
def test_items_and_their_expiry_in_each_layout_and_batch_size(mongodb_url, store, layout, monkeypatch):
    monkeypatch.setattr("inspector.sources.mongodb.store._ITEMS_PER_READ", 3)
    store.sep = "::" if layout == "own separator" else "/"

    def put(namespace, key, value, ttl):
        if store.sep not in "".join(namespace):
            store.put(namespace, key, value)
            updated_at = ttl and datetime.now(UTC) + timedelta(days=-2, minutes=ttl)
            store.collection.update_one({"namespace": namespace, "key": key}, {"$set": {"updated_at": updated_at}})

    chance = random.Random(5)
    stored = {at: ttl for at, ttl in put_random_items(put, chance, True).items() if store.sep not in "".join(at[0])}
    if layout == "old":
        store.collection.drop_index("namespace_str_1_key_1")
        store.collection.update_many({}, {"$unset": {"namespace_str": 1}})
    before = dump(mongodb_url)
    with opened(mongodb_url) as sources:
        assert_same_items(sources.store, stored, chance, 25)
        ours, default = (dict(it.expiry_buckets(sources.store)) for it in (type(sources.store), Store))
        assert {at: it[:BUCKETS] for at, it in ours.items()} == {at: it[:BUCKETS] for at, it in default.items()}
    with inspector.open(mongodb_url) as memory:
        outcome = memory.purge(expired=True).apply()
        assert outcome.done == Counter(stored.values())[-600] == len(stored) - store.collection.count_documents({})
        memory.undo(outcome.undo_id).apply()
    assert dump(mongodb_url) == before


def test_the_stamp_changes_with_any_write_and_with_no_read(mongodb_server, mongodb_url, store):
    store.put(("a",), "k", {"v": 1})
    with opened(mongodb_server.create_user(mongodb_url, "read")) as sources:
        stamps = [sources.store.stamp()]
        assert sources.store.namespaces() and sources.store.stamp() == stamps[0]
        for change in (store.get, lambda *at: store.put(*at, {"v": 2}), store.delete):
            change(("a",), "k")
            stamps.append(sources.store.stamp())
    assert len(set(stamps)) == 4


def test_names_are_never_operators_or_patterns(mongodb_url, storage):
    names = ("$key", "$ne", "a*", "(", "ab")
    for name in names:
        storage.store.put((name,), name, {"content": name, "$where": {"$gt": ""}})
    agent = Agent(storage)
    for name in ("$thread_id", "t"):
        agent.run(write("/a.md", name), thread=name)
    with inspector.open(mongodb_url) as memory:
        for name in names:
            assert [(it.key, it.value["$where"]) for it in memory.items([name])] == [(name, {"$gt": ""})]
        assert {it.key for it in memory.search("a*")} == {"a*"}
        assert memory.file("$thread_id", "/a.md").data == b"$thread_id"
        assert list(memory.items("\udcff")) == []
        for read in (lambda: memory.files("\udcff"), lambda: memory.files("t", at="\udcff")):
            with pytest.raises(inspector.NotFoundError):
                read()


def test_a_narrowed_search_passes_what_the_server_cannot_look_into(mongodb_url, store):
    values = {
        "text": {"content": "A NEEDLE"},
        "lines": {"content": ["a", "needle"]},
        "encoded": {"content": "bmVlZGxl", "encoding": "base64"},
        "record": {"fact": "needle"},
        "needle": {"content": "hay"},
        "other": {"content": "hay"},
    }
    for key, value in values.items():
        store.put(("a",), key, value)
    with opened(mongodb_url) as sources:
        batches = sources.store.candidate_items(ItemQuery(), [["needle"]], [["needle"]], [])
        assert {item.key for batch in batches for item in batch} == values.keys() - {"other"}


def test_encrypted_checkpoints_and_their_metadata_need_the_key(mongodb_url, storage, monkeypatch):
    storage.saver.serde = EncryptedSerializer.from_pycryptodome_aes(key=b"k" * 16)
    Agent(storage).run(write("/a.md", "secret"))
    with inspector.open(mongodb_url) as memory, pytest.raises(EncryptionError, match="LANGGRAPH_AES_KEY"):
        memory.files(memory.threads()[0].thread_id)
    monkeypatch.setenv("LANGGRAPH_AES_KEY", "k" * 16)
    with inspector.open(mongodb_url) as memory:
        assert memory.file("t", "/a.md").data == b"secret"
        assert memory.thread_starts(["t"])["t"].metadata["user_id"] == "alice"


def test_damaged_documents_are_named_and_the_rest_shows(mongodb_url, storage, database):
    Agent(storage).run(write("/a.md", "a"), write("/memories/m.md", "m"))
    assert not faults(mongodb_url)
    first = database.checkpoints.find_one(sort=[("checkpoint_id", 1)])
    database.checkpoints.update_one({"_id": first["_id"]}, {"$set": {"metadata.step": ["msgpack", b"\xc1"]}})
    database.checkpoints.insert_one(first | {"_id": 1, "thread_id": {"$gt": ""}})
    database["persistent-store"].insert_one({"namespace": ["a"], "namespace_str": "a", "key": "no value"})
    with inspector.open(mongodb_url) as memory:
        assert [it.thread_id for it in memory.threads()] == ["t"]
        assert "can't be read" in memory.thread_starts(["t"])["t"].metadata["unreadable"]
        assert memory.file("t", "/a.md").data == b"a"
        assert [bool(it.problem) for it in memory.items()] == [True, False]
    assert "thread_id is not text: 1" in faults(mongodb_url)["mongodb-unlisted"].message


def test_the_doctor_knows_ttls_and_indexes(mongodb_url, storage, database):
    storage.saver = MongoDBSaver(database.client, database.name, ttl=600)
    MongoDBStore(storage.store.collection, {"default_ttl": 60, "refresh_on_read": True})
    assert faults(mongodb_url).keys() == {"mongodb-short-ttl"}
    Agent(storage).run(write("/a.md", "a"))
    database.checkpoint_writes.drop_indexes()
    storage.store.collection.create_index(["namespace", "key"], unique=True)
    database.checkpoints.update_one({}, {"$set": {"padding": bson.Binary(bytes(13 * 2**20))}})
    with inspector.open(mongodb_url) as memory:
        codes = {it.code.removeprefix("mongodb-") for it in memory.doctor().findings}
    assert codes == {"short-ttl", "expiring-steps", "no-index", "label-index", "nearly-full"}


def test_the_doctor_names_exactly_the_threads_that_read_back_other_than_they_ran(mongodb_url, storage, database):
    """Task ids are random, so each thread's two writes are given both orders in turn."""
    storage.saver = MongoDBSaver(database.client, database.name)
    agent = Agent(storage)
    agent.run([task(write("/a.md", "first")), task(write("/a.md", "second"))], thread="same")
    agent.run([write("/a.md", "first"), write("/b.md", "second")], thread="apart")
    found = []
    for prefixes in ("ab", "dc"):
        for thread in ("same", "apart"):
            writes = database.checkpoint_writes
            files = writes.find({"thread_id": thread, "checkpoint_ns": "", "channel": "files"}).sort("task_path")
            for prefix, old in zip(prefixes, [it["task_id"] for it in files], strict=True):
                writes.update_many({"task_id": old}, {"$set": {"task_id": prefix + old[1:]}})
        with inspector.open(mongodb_url) as memory:
            assert memory.file("same", "/a.md").data == b"second"
        found.append((agent.files("same")["/a.md"], [it.thread_id for it in faults(mongodb_url).values()]))
    assert found == [(b"second", []), (b"first", ["same"])]
