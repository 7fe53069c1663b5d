"""Each fault beside a healthy twin, and gone once its advice is followed."""

import re

import pytest

from tests.support.agents import Agent, task, write
from tests.support.redis import Saver

BOTH = {"/a.md": b"one", "/b.md": b"two"}


@pytest.fixture
def twins(agent):
    for thread in ("t", "well"):
        agent.run(write("/a.md", "one"), write("/b.md", "two"), thread=thread)
    return agent


def faults(memory):
    return [it for it in memory.doctor().findings if it.code.startswith("redis-")]


def only(memory, code):
    (fault,) = faults(memory)
    assert (fault.code, fault.thread_id) == (code, "t")
    return re.findall(r"\w+:t:__empty__[-:\w]*", fault.message)


def first_step(redis):
    return "t:__empty__:" + redis.writes("files")[0].split(":")[3]


def test_hidden_writes(redis, twins, memory):
    redis.client.json().set(f"checkpoint:{first_step(redis)}", "$.has_writes", False)
    assert twins.files().keys() == {"/b.md"}
    (key,) = only(memory, "redis-hidden-writes")
    redis.client.json().set(key, "$.has_writes", True)
    assert (twins.files(), faults(memory)) == (BOTH, [])


def test_hidden_writes_on_an_abandoned_branch_do_no_harm(redis, agent, memory):
    fork = agent.run(write("/a.md", "one"))
    agent.run(write("/abandoned.md", "x"))
    step = redis.writes("files")[-1].split(":")[3]
    agent.run(write("/b.md", "two"), at=fork)
    redis.client.json().set(f"checkpoint:t:__empty__:{step}", "$.has_writes", False)
    assert (agent.files(), faults(memory)) == (BOTH, [])


@pytest.mark.parametrize("kind", ["checkpoint", "write_keys_zset", "write"])
def test_expired_history(redis, twins, memory, kind):
    key = redis.writes("files")[0] if kind == "write" else f"{kind}:{first_step(redis)}"
    redis.client.pexpireat(key, 1)
    assert twins.files().keys() == {"/b.md"}
    assert only(memory, "redis-expired-history") == [key]
    memory.delete_threads(["t"]).apply()
    assert (faults(memory), redis.keys("*:t:*")) == ([], [])


def test_uneven_expiry(redis, twins, memory):
    for key in redis.keys("*"):
        redis.client.expire(key, 86_400)
    redis.client.expire(f"checkpoint:{first_step(redis)}", 3_600)
    only(memory, "redis-uneven-expiry")
    for key in redis.keys("*:t:*"):
        redis.client.persist(key)
    assert not faults(memory)


def test_no_head(redis, twins, memory):
    redis.client.delete("checkpoint_latest:t:__empty__")
    assert not twins.files()
    redis.client.set(*only(memory, "redis-no-head"))
    assert (twins.files(), faults(memory)) == (BOTH, [])


def test_write_order(redis, tmp_path, memory):
    agent = Agent(redis.storage(tmp_path, Saver(redis.client, in_run_order=False)))
    for thread, other in (("t", "/a.md"), ("well", "/b.md")):
        agent.run([task(write("/a.md", "first")), task(write(other, "last"))], thread=thread)
        # Task ids are random, so the order that they may give is set here.
        keys = sorted(redis.writes("files", thread), key=lambda key: redis.client.json().get(key)["task_path"])
        redis.client.zadd(":".join(["write_keys_zset", *keys[0].split(":")[1:4]]), {keys[0]: 9})
    assert (agent.files()["/a.md"], memory.file("t", "/a.md").data) == (b"first", b"last")
    only(memory, "redis-write-order")
    agent.graph.update_state({"configurable": {"thread_id": "t"}}, {"files": {"/a.md": {"content": "last"}}}, "model")
    assert (agent.files()["/a.md"], faults(memory)) == (b"last", [])


def test_duplicate_item(redis, storage, memory):
    for key in ("twice", "once"):
        storage.store.put(("n",), key, {"v": 1})
    older = redis.client.json().get(redis.keys()[0]) | {"value": {"v": 0}}
    redis.client.json().set("store:" + "0" * 26, "$", older)
    assert [(it.code, it.key) for it in faults(memory)] == [("redis-duplicate-item", "twice")]
    assert [item.value for item in memory.items()] == [{"v": 1}] * 2
    memory.put("n", "twice", value={"v": 2}).apply()
    assert (faults(memory), len(redis.keys())) == ([], 2)
