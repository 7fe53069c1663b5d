import dataclasses
import json
import sys
from datetime import UTC, datetime

import pytest
from langgraph.checkpoint.redis.jsonplus_redis import JsonPlusRedisSerializer
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.serde.types import _DeltaSnapshot
from langgraph.types import Command, Interrupt, Overwrite, Send

import inspector
from inspector.formats import blobs
from inspector.sources.redis.client import RedisClient
from inspector.sources.redis.documents import decode
from tests.sources.test_same_as_library import assert_same_thread
from tests.support.agents import Agent, delete, task, write
from tests.support.reading import contents, opened
from tests.support.redis import Saver, Store


@dataclasses.dataclass
class Order:
    number: int


@pytest.mark.parametrize(
    "value",
    [
        Order(1),
        Overwrite({"/a": None}),
        _DeltaSnapshot({"/a": {"content": "x"}}),
        {"tags": {"a"}},
        Send("tools", [1]),
        [Order(2), b"\0"],
    ],
)
def test_a_value_reads_as_it_does_from_sql(value):
    ours = decode(*JsonPlusRedisSerializer().dumps_typed(value))
    theirs = blobs.decode(*JsonPlusSerializer().dumps_typed(value))
    if isinstance(value, Send):  # Only msgpack keeps its timeout.
        theirs["args"] = theirs["args"][:2]
    assert ours == theirs


def test_an_interrupt_keeps_its_value():
    assert decode(*JsonPlusRedisSerializer().dumps_typed([Interrupt({"q": 1}, "i")]))[0]["value"] == {"q": 1}


def test_a_module_that_a_value_names_is_not_imported():
    assert "Thing" in str(decode("json", b'{"lc":2,"type":"constructor","id":["tabnanny","Thing"],"kwargs":{}}'))
    assert "tabnanny" not in sys.modules


def test_ids_with_colons_and_wildcards_stay_apart(agent, memory):
    names = ["a", "a:tools", "a:__empty__", "[a]*", "文 \\"]
    for name in names:
        agent.run(task(write("/mine.md", name)), thread=name)
    assert sorted(thread.thread_id for thread in memory.threads()) == sorted(names)
    memory.delete_threads(["a"]).apply()
    assert [memory.file(name, "/mine.md").data.decode() for name in names[1:]] == names[1:]


def test_an_open_source_follows_the_agent(redis, storage, monkeypatch):
    agent = Agent(storage, interrupt_on={"delete": True})
    agent.run(write("/a.md", "one"), delete("/a.md"))
    with opened(redis.url) as sources:
        checkpoints, store = sources.checkpoints, sources.store
        stamps, log = (checkpoints.stamp(), store.stamp()), checkpoints.log("t")
        assert any(task.waiting for task in log.by_id[log.head].tasks)
        assert stamps == (checkpoints.stamp(), store.stamp())
        storage.store.put(("n",), "k", {"v": 1})
        first, _ = store.stamp(), store.get(("n",), "k")
        storage.store.put(("n",), "k", {"v": 2})
        assert (store.get(("n",), "k").value, len({stamps[1], first, store.stamp()})) == ({"v": 2}, 3)

        # A large database's listing rests, and a thread that has moved on is still read whole.
        monkeypatch.setattr("inspector.sources.redis.scanning.SMALL_DATABASE", 0)
        monkeypatch.setattr("inspector.sources.redis.scanning._DUTY", 1e9)
        checkpoints.catalogue.all(fresh=True)
        agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}))
        assert checkpoints.stamp() == stamps[0]
        assert_same_thread(checkpoints, agent)
        assert checkpoints.stamp() != stamps[0]


def test_keys_that_a_scan_missed_are_found_through_those_it_saw(redis, agent, monkeypatch):
    agent.run(write("/a.md", "one"), write("/b.md", "two"))
    head = redis.keys("checkpoint:*")[-1].encode()
    monkeypatch.setattr("inspector.sources.redis.scanning.KeyListing.fresh", lambda _: frozenset([head]))
    with opened(redis.url) as sources:
        assert_same_thread(sources.checkpoints, agent)


def test_looking_uses_only_commands_that_read(redis, tmp_path, cli, monkeypatch):
    ttl = {"default_ttl": 60, "refresh_on_read": True}
    agent = Agent(redis.storage(tmp_path, Saver(redis.client, ttl=ttl), Store(redis.client, ttl=ttl)))
    agent.run(write("/a.md", "one"), write("/memories/m.md", "two"))
    before, used, send = redis.dump(), set(), RedisClient.send
    monkeypatch.setattr(RedisClient, "send", lambda self, sent: used.update(it[0] for it in sent) or send(self, sent))
    for line in ("doctor", "storage", "writes", "search --text two", "purge --namespace users --all"):
        assert cli(line.split()[0], redis.url, *line.split()[1:]).exit_code == 0
    assert cli("delete-threads", redis.url, "--thread", "t").exit_code == 0
    assert used == {"HELLO", "DBSIZE", "SCAN", "GET", "JSON.GET", "ZRANGE", "PEXPIRETIME"}
    assert redis.dump() == before


def test_prefixes_are_found_or_named(redis, tmp_path):
    def use(name):
        saver = Saver(redis.client, checkpoint_prefix=f"{name}:cp", checkpoint_write_prefix=f"{name}:cp:w")
        storage = redis.storage(tmp_path, saver, Store(redis.client, store_prefix=f"{name}*s"))
        Agent(storage).run(write("/a.md", name), write("/memories/m.md", name))

    def seen(url):
        with inspector.open(url) as memory:
            files = [memory.file(it.thread_id, "/a.md").data for it in memory.threads()]
            return files, [item.data for item in memory.items()], " ".join(memory.warnings)

    use("one")
    assert seen(redis.url) == ([b"one"], [b"one"], "")
    kept = redis.dump()
    use("two")
    *found, warnings = seen(redis.url)
    assert found == [[], []] and "?checkpoint_prefix=one:cp, ?checkpoint_prefix=two:cp" in warnings
    named = f"{redis.url}?checkpoint_prefix=two:cp&store_prefix=two*s"
    assert seen(named) == ([b"two"], [b"two"], "")
    with inspector.open(named) as memory:
        memory.delete_threads(["t"]).apply()
        memory.purge("users", everything=True).apply()
    assert redis.dump() == kept


def test_an_empty_half_gives_way_to_another_source(redis, agent, sqlite_storage):
    agent.run(write("/a.md", "one"))
    sqlite_storage.store.put(("n",), "k", {})
    with inspector.open(redis.url, sqlite_storage.store_source) as memory:
        assert (len(memory.threads()), [item.key for item in memory.items()]) == (1, ["k"])


def test_an_empty_database_says_so(memory):
    assert (memory.threads(), memory.namespaces()) == ([], [])
    assert "check the database number" in memory.warnings[0]


def test_a_shallow_saver_shows_its_last_checkpoint(redis, memory):
    from langgraph.graph import MessagesState, StateGraph

    graph = StateGraph(MessagesState).add_node("reply", lambda _: {"messages": [("ai", "Hi")]}).set_entry_point("reply")
    graph = graph.compile(redis.shallow_saver())
    for thread, turns in (("a", 2), ("a:b", 2), ("a", 4)):
        graph.invoke({"messages": [("user", "Hello")]}, {"configurable": {"thread_id": thread}}, durability="sync")
        assert len(memory.state(thread).messages) == turns
    with opened(redis.url) as sources:
        assert not sources.checkpoints.keeps_history and not list(sources.checkpoints.faults())
    assert redis.keys("*:a:b:*")
    memory.delete_threads(["a:b"]).apply()
    assert not redis.keys("*:a:b:*") and [thread.thread_id for thread in memory.threads()] == ["a"]


def test_a_damaged_write_is_a_problem_and_the_rest_shows(redis, agent):
    agent.run(write("/a.md", "one"), write("/b.md", "two"))
    redis.client.json().set(redis.writes("files")[0], "$.blob", "not base64")
    with opened(redis.url) as sources:
        snapshot = sources.checkpoints.files("t")
    assert (contents(snapshot.files), [it.kind for it in snapshot.problems]) == ({"/b.md": b"two"}, ["unreadable"])


def test_other_keys_and_odd_values(redis, storage, memory):
    redis.client.hset("checkpoint:a:__empty__:b", "open", "yes")
    redis.client.set("store:banner", "Closed")
    redis.client.json().set("store:shop", "$", {"key": "k"})
    redis.client.json().set("checkpoint:t:__empty__:1", "$", {"has_writes": True})
    storage.store.put(("a b", "c-d\\"), "k", {"at": datetime(2026, 1, 2, tzinfo=UTC)})
    (item,) = memory.items()
    assert (item.namespace, item.value, memory.threads()) == (("a b", "c-d\\"), {"at": "2026-01-02T00:00:00+00:00"}, [])


def test_the_sandbox_forks_a_thread_and_reads_the_store(redis, agent, cli, tmp_path):
    agent.run(write("/a.md", "one"), write("/memories/m.md", "dark mode"))
    call = '[[call]]\ntool = "edit_file"\nargs = {{ file_path = "{}", old_string = "{}", new_string = "light" }}\n'
    script, before = tmp_path / "script.toml", redis.dump()
    script.write_text("version = 1\n" + call.format("/a.md", "one") + call.format("/memories/m.md", "dark"))
    done = cli(
        "run", redis.url, "--fork", "t", "--user", "alice", "--script", script, *agent.route_options[:2], "--json"
    )
    assert done.exit_code == 0, done.stderr
    writes = json.loads(done.stdout)["writes"]
    assert [(it["backend"], it["outcome"]) for it in writes] == [("state", "ok"), ("store", "ok")]
    assert redis.dump() == before
