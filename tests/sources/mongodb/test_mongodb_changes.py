"""Changes with no transaction: beside an agent, after a crash, and of what only BSON holds."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from langgraph.checkpoint.mongodb import MongoDBSaver

import inspector
from inspector.model.editing import RacedError
from inspector.model.errors import BadInputError, SourceError
from inspector.sources.mongodb.writing.documents import Documents
from tests.support.agents import Agent, write
from tests.support.mongodb import dump


@pytest.fixture
def memory(mongodb_url, store, database):
    MongoDBSaver(database.client, database.name)
    with inspector.open(mongodb_url) as memory:
        yield memory


@pytest.fixture
def meanwhile(monkeypatch):
    """`meanwhile(method, act)` has `act` happen once, just before the writer's next such command."""

    def arrange(method, act, skipping=0):
        usual, acts = getattr(Documents, method), [act, *[lambda: None] * skipping]

        def interrupted(self, *arguments):
            if acts:
                acts.pop()()
            return usual(self, *arguments)

        monkeypatch.setattr(Documents, method, interrupted)

    return arrange


def value(store, key):
    item = store.get(("a",), key, refresh_ttl=False)
    return item and item.value


def skipped(outcome):
    return {entry.name: entry.reason for entry in outcome.skipped}


def test_an_item_written_in_the_middle_of_a_deletion_stays(memory, store, meanwhile):
    for key in ("raced", "quiet"):
        store.put(("a",), key, {"v": 1})
    meanwhile("delete", lambda: store.put(("a",), "raced", {"v": 2}))
    outcome = memory.purge("a", everything=True).apply()
    assert (outcome.done, skipped(outcome), value(store, "quiet")) == (1, {"raced": "changed"}, None)
    assert memory.undo(outcome.undo_id).apply().done == 1
    assert (value(store, "raced"), value(store, "quiet")) == ({"v": 2}, {"v": 1})


def test_an_edit_gives_way_to_a_write_but_not_to_a_read(memory, store, meanwhile):
    store.put(("a",), "k", {"v": 1})
    meanwhile("replace", lambda: store.get(("a",), "k"))
    edit = memory.put("a", "k", value={"v": 2}).apply()
    renewed = store.get(("a",), "k").updated_at
    assert (value(store, "k"), memory.undo(edit).apply().done, value(store, "k")) == ({"v": 2}, 1, {"v": 1})
    assert store.get(("a",), "k", refresh_ttl=False).updated_at == renewed
    for method, key in (("replace", "k"), ("insert", "new")):
        meanwhile(method, lambda key=key: store.put(("a",), key, {"v": "agent"}))
        with pytest.raises(RacedError):
            memory.put("a", key, value={"v": 3}).apply()
        assert value(store, key) == {"v": "agent"}


def test_an_edit_keeps_dates_and_bytes_drops_a_stale_vector_and_runs_no_operator(memory, store, mongodb_url):
    held = {"at": datetime(2026, 1, 2), "data": b"\xff", "typed": {"$date": "2020-01-01T00:00:00Z"}, "text": "old"}
    store.put(("a",), "k", held)
    store.collection.update_one({}, {"$set": {"namespace_prefix": ["a"], "vector": [0.5, 0.25], "mine": 1}})
    before = dump(mongodb_url)
    added = {"text": "$value", "$set": {"key": "other"}}
    edit = memory.put("a", "k", value=json.loads(memory.item("a", "k").raw) | added).apply()
    document = store.collection.find_one()
    assert (document["value"], "vector" in document, document["mine"]) == (held | added, False, 1)
    memory.undo(edit).apply()
    assert dump(mongodb_url) == before


@pytest.mark.parametrize(
    ("namespace", "text", "said"),
    [
        ("a/b", "{}", "label with /"),
        ("a", '{"n": 9223372036854775808}', "64 bits"),
        ("a", '{"a\\u0000": 1}', "NUL"),
        ("a", '{"a":' * 120 + "1" + "}" * 120, "100 levels"),
    ],
    ids=["slash", "number", "nul", "depth"],
)
def test_what_it_cannot_hold_is_refused_in_the_preview(memory, namespace, text, said):
    with pytest.raises(BadInputError, match=said):
        memory.put(namespace, "k", value=text)


def test_an_item_has_no_ttl_of_its_own_but_undo_can_renew_it(memory, store):
    store.put(("a",), "k", {})
    for change in ({}, {"value": {"v": 1}}):
        with pytest.raises((SourceError, BadInputError), match="whole collection"):
            memory.put("a", "k", ttl="1h", **change)
    store.collection.update_one({}, {"$set": {"updated_at": datetime.now(UTC) - timedelta(days=3)}})
    memory.undo(memory.purge(expired=True).apply().undo_id).apply(renew=True)
    assert not memory.item("a", "k").expired


@pytest.mark.parametrize("skipping", [0, 1])
def test_a_thread_that_the_agent_saves_to_during_its_deletion_stays_whole(
    memory, storage, database, meanwhile, skipping
):
    agent = Agent(storage)
    agent.run(write("/a.md", "a"))
    head = agent.run(write("/b.md", "b"))
    late = list(database.checkpoints.find({"checkpoint_id": head}))
    database.checkpoints.delete_one({"checkpoint_id": head})
    meanwhile("delete", lambda: database.checkpoints.insert_many(late), skipping)
    outcome = memory.delete_threads(["t"]).apply()
    assert (outcome.done, skipped(outcome), agent.files()) == (0, {"t": "changed"}, {"/a.md": b"a", "/b.md": b"b"})


def test_a_thread_that_went_on_since_the_preview_stays(memory, storage):
    agent = Agent(storage)
    agent.run(write("/a.md", "a"))
    plan = memory.delete_threads(["t"])
    agent.run(write("/b.md", "b"))
    assert (skipped(plan.apply()), len(agent.files())) == ({"t": "changed"}, 2)


def test_undo_completes_a_thread_that_a_failure_left_half_deleted(memory, storage, mongodb_url, meanwhile):
    def fail():
        raise SourceError("The server went away.")

    Agent(storage).run(write("/a.md", "a"))
    before = dump(mongodb_url)
    meanwhile("delete", fail, skipping=1)
    with pytest.raises(SourceError, match="undoes whatever went"):
        memory.delete_threads(["t"]).apply()
    assert dump(mongodb_url) != before
    assert memory.undo(memory.changes().changes[0].id).apply().done == 1
    assert dump(mongodb_url) == before


@pytest.mark.parametrize("during", [False, True])
def test_undo_never_mixes_a_thread_with_a_new_one_of_its_id(memory, storage, meanwhile, during):
    agent = Agent(storage)
    old = agent.run(write("/old.md", "a"))
    deleted = memory.delete_threads(["t"]).apply().undo_id
    if during:
        meanwhile("insert", lambda: agent.run(write("/new.md", "b")))
    else:
        agent.run(write("/new.md", "b"))
    assert skipped(memory.undo(deleted).apply()) == {"t": "newer"}
    assert agent.files() == {"/new.md": b"b"} and old not in agent.checkpoints()


def test_undo_knows_the_database_by_its_collection_and_not_by_its_address(memory, store, mongodb_server, mongodb_url):
    store.put(("a",), "k", {})
    changes = [memory.put("a", key, value={}).apply() for key in ("one", "two")]
    with inspector.open(mongodb_server.create_user(mongodb_url, "readWrite")) as other:
        assert other.undo(changes[0]).apply().done == 1
    store.collection.drop()
    store.put(("a",), "two", {})
    with pytest.raises(BadInputError, match="different database"):
        memory.undo(changes[1])
