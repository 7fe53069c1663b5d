"""The Agent Server adapter against a real `langgraph dev`. Pages are made small, so that everything takes several."""

import random
import re
import time
import uuid
from types import SimpleNamespace

import httpx
import pytest
from langgraph.types import Overwrite

from inspector.api.follow import stamp
from inspector.model.errors import NotFoundError
from inspector.model.store import ItemQuery
from tests.sources.test_same_as_library import assert_same_thread, random_turn
from tests.sources.test_store_queries import assert_same_items, put_random_items
from tests.support.agent_server import AgentServer
from tests.support.agents import Agent, Call, delete, edit, task, write
from tests.support.reading import contents, execute, opened

# The first run installs the server.
pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="session")
def server(agent_server):
    return agent_server


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    for name in ("history.STATES_PER_PAGE", "listing.THREADS_PER_PAGE", "listing._NEWEST", "store.ITEMS_PER_PAGE"):
        monkeypatch.setattr(f"inspector.sources.server.{name}", 7)


class ServedThread:
    """One thread on the server, behind the methods of `Agent` and its graph that the shared test body calls."""

    def __init__(self, server):
        self.server, self.id, self.graph = server, server.new_thread(), self

    def checkpoints(self):
        states = self.server.call("POST", f"/threads/{self.id}/history", {"limit": 1000})
        return sorted(state["checkpoint"]["checkpoint_id"] for state in states)

    def run(self, *steps, at, **options):
        self.server.run(*steps, thread=self.id, **options, **({"checkpoint_id": at} if at else {}))

    def update_state(self, config, values, as_node):
        if isinstance(values["files"], Overwrite):
            values = {"files": {"__overwrite__": values["files"].value}}
        at = {name: value for name, value in config["configurable"].items() if name == "checkpoint_id"}
        self.server.call("POST", f"/threads/{self.id}/state", {"values": values, "as_node": as_node, **at})

    def get_state(self, config):
        values = self.server.state(self.id, config["configurable"].get("checkpoint_id"))["values"]
        messages = [SimpleNamespace(type=it["type"], text=it["content"]) for it in values.get("messages", [])]
        return SimpleNamespace(values=values | {"messages": messages})


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@pytest.mark.parametrize("seed", range(2))
def test_random_histories_equal_the_servers_own_state(server, seed):
    chance, thread = random.Random(seed), ServedThread(server)
    for _ in range(6):
        random_turn(chance, thread)
    with opened(server.url) as sources:
        assert_same_thread(sources.checkpoints, thread, thread.id)
        listed = next(row for row in sources.checkpoints.threads().rows if row.thread_id == thread.id)
    assert (listed.head, listed.checkpoints) == (thread.checkpoints()[-1], len(thread.checkpoints()))


def test_writes_are_the_same_as_from_a_database(server, sqlite_storage, cli):
    steps = [
        write("/a.md", "one"),
        [write("/memories/same.md", "remembered"), write("/workspace/same.md", "on disk")],
        [task(write("/b.md", "b"), edit("/b.md", "b", "文"), name="researcher"), task(write("/c.md", "c"))],
        edit("/a.md", "absent", "two"),
        delete("/a.md"),
    ]
    Agent(sqlite_storage).run(*steps, user_id="carol")
    thread = server.run(*steps, user_id="carol")

    def rows(*arguments):
        fields = ("tool_call_id", "tool", "path", "outcome", "backend", "namespace", "key", "evidence", "subagent")
        return sorted([row[name] for name in fields] for row in cli("writes", *arguments, "--json").json)

    assert rows(server.url, server.workspace, "--thread", thread) == rows(*sqlite_storage.sources)
    assert len(rows(*sqlite_storage.sources)) == 8
    assert cli("cat", server.url, "--thread", thread, "--path", "/b.md").stdout_bytes == "文".encode()
    found = cli("search", server.url, "--text", "remembered", "--json").json
    assert [(row["namespace"], row["key"]) for row in found] == [(["users", "carol", "memories"], "/same.md")]
    with opened(server.url) as sources:
        inside = [it for it in sources.checkpoints.log(thread).checkpoints if it.metadata.get("lc_agent_name")]
        last = [it for it in inside if it.metadata["lc_agent_name"] == "researcher"][-1]
        assert contents(sources.checkpoints.files(thread, last.checkpoint_id).files)["/b.md"] == "文".encode()


def test_waiting_failed_and_pending_steps(server, cli):
    paused = server.run([delete("/nothing"), Call("ls", {"path": "/"})], write("/h.md", "h"), graph="reviewed")
    failed = server.run(write("/f.md", "f"), "fail")
    half = server.run([write("/done.md", "x"), task("fail")])
    with opened(server.url) as sources:
        reader = sources.checkpoints
        assert [it.waiting for it in reader.log(paused).of_agent()[-1].tasks] == [True]
        assert "The model is down" in reader.log(failed).of_agent()[-1].tasks[0].error
        assert [change.path for change in reader.files(half).pending] == ["/done.md"]
        edited = {"name": "write_file", "args": {"file_path": "/other.md", "content": "h"}}
        decisions = [{"type": "edit", "edited_action": edited}]
        server.invoke(paused, graph="reviewed", command={"resume": {"decisions": decisions}})
        log = reader.log(paused)
        assert not any(it.waiting for checkpoint in log.checkpoints for it in checkpoint.tasks)
        assert list(log.files_at(log.head)) == ["/other.md"]
    last = cli("writes", server.url, "--thread", paused, "--json").json[-1]
    assert (last["path"], last["outcome"], last["backend"]) == ("/other.md", "ok", "state")


def test_threads_are_paged_to_the_end(server, cli, monkeypatch):
    made = [server.new_thread(metadata={"graph_id": "agent"}) for _ in range(30)]
    for number, thread in enumerate(made):
        server.call("POST", f"/threads/{thread}/state", {"values": {"messages": [("user", f"Thread {number}")]}})
    empty = server.new_thread()
    listed = [row["thread_id"] for row in cli("threads", server.url, "--json").json]
    assert listed[:30] == made[::-1]
    assert empty not in listed
    with opened(server.url) as sources:
        reader = sources.checkpoints
        assert [row.thread_id for row in reader.threads(offset=3, limit=9).rows] == listed[3:12]
        assert [row.thread_id for row in reader.threads("id").rows] == sorted(listed)
        assert reader.threads(limit=1).total == len(listed)
        assert reader.thread_starts([made[4], "nobody"]).keys() == {made[4]}
        assert reader.thread_starts([made[4]])[made[4]].title == "Thread 4"
        server.call("DELETE", f"/threads/{made[0]}")
        assert len(reader.threads().rows) == len(listed) - 1
        for thread, at in (("nobody", None), ("..", None), (str(uuid.uuid4()), None), (empty, None), (made[1], "x")):
            with pytest.raises(NotFoundError):
                reader.files(thread, at)
        assert not sources.warnings
    monkeypatch.setattr("inspector.sources.server.listing.COUNTED_THREADS", 5)
    assert "inferred from their last step" in cli("threads", server.url).stderr


def test_store_queries_equal_a_plain_filter(server, cli):
    for item in server.call("POST", "/store/items/search", {"namespace_prefix": [], "limit": 1000})["items"]:
        server.call("DELETE", "/store/items", {"namespace": item["namespace"], "key": item["key"]})
    chance = random.Random(5)
    stored = put_random_items(server.put, chance, with_ttl=False)
    with opened(server.url) as sources:
        assert_same_items(sources.store, stored, chance, queries=40, can_ask_expiry=False)
        server.put(["n"], "é &?#", {"odd": True})
        assert sources.store.get(("n",), "é &?#").value == {"odd": True}
        for key in ("absent", "", "a\0b", "\udcff"):
            assert sources.store.get(("n",), key) is None
    for refused in (cli("items", server.url, "--expired"), cli("purge", server.url, "--older-than", "0s", "--yes")):
        assert (refused.exit_code, "expiry" in refused.stderr.lower()) == (2, True)
    assert len(cli("items", server.url, "--json").json) == len(stored) + 1


def test_follow_notices_runs_and_reads_only_what_is_new(server):
    thread = server.run(write("/1.md", "1"))
    with opened(server.url) as sources:
        before = stamp(sources, ())
        assert list(sources.checkpoints.log(thread).files_at(sources.checkpoints.log(thread).head)) == ["/1.md"]
        calls = [write(f"/{number}.md", "n") for number in range(2, 14)]
        server.start(*calls[:6], task(*calls[6:]), thread=thread)
        eventually(lambda: stamp(sources, ()) != before)
        eventually(lambda: len((log := sources.checkpoints.log(thread)).files_at(log.head)) == 13)
        eventually(lambda: server.call("GET", f"/threads/{thread}")["status"] == "idle")
        with opened(server.url) as afresh:
            assert sources.checkpoints.log(thread) == afresh.checkpoints.log(thread)
        server.put(["followed"], "k", {"v": 1})
        eventually(lambda: list(sources.store.items(ItemQuery(("followed",)))))


def test_only_reads_are_sent_with_no_key_and_no_renewal(server, cli, monkeypatch):
    thread = server.run(write("/memories/ttl.md", "kept"), user_id="dave")
    for name in ("LANGSMITH_API_KEY", "LANGGRAPH_API_KEY", "LANGCHAIN_API_KEY"):
        monkeypatch.setenv(name, "unasked")
    sent, send = [], httpx.Client.send
    monkeypatch.setattr(
        httpx.Client, "send", lambda it, request, **more: sent.append(request) or send(it, request, **more)
    )
    for command in (
        ["writes", "--thread", thread],
        ["items"],
        ["cat", "--namespace=users.dave.memories", "--key=/ttl.md"],
    ):
        assert cli(*command, server.url).exit_code == 0
    queries = re.compile(r"/threads/(search|count|[\w-]+/(history|state/checkpoint))|/store/items/search")
    assert {request.url.path for request in sent} >= {"/store/items", "/store/items/search", "/threads/search"}
    for request in sent:
        assert request.method == "GET" or (request.method == "POST" and queries.fullmatch(request.url.path))
        assert "unasked" not in str(request.headers.raw)
        if request.url.path.startswith("/store"):
            assert b'"refresh_ttl": false' in request.content or request.url.params["refresh_ttl"] == "false"


def test_reading_renews_no_ttl_although_the_store_would(tmp_path, cli):
    def expiries():
        return execute(tmp_path / "store.sqlite", "SELECT key, expires_at FROM store ORDER BY key")

    with AgentServer(tmp_path, ttl=True) as server:
        for key in ("/got.md", "/searched.md"):
            server.put(["n", key[1]], key, {"content": "kept", "encoding": "utf-8"}, ttl=600)
        execute(tmp_path / "store.sqlite", "UPDATE store SET expires_at = datetime('now', '+1 hour')")
        before = expiries()
        for command in (
            ["items"],
            ["namespaces"],
            ["search", "--text=kept"],
            ["cat", "--namespace=n.g", "--key=/got.md"],
        ):
            assert cli(*command, server.url).exit_code == 0
        assert expiries() == before
        server.call("GET", "/store/items?namespace=n.g&key=/got.md")
        server.call("POST", "/store/items/search", {"namespace_prefix": ["n", "s"]})
        assert not set(expiries()) & set(before)
