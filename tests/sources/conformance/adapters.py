"""Every adapter, over the same threads and items. A new one needs one entry in `ADAPTERS`."""

import random
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from click.testing import CliRunner

from inspector.cli import main
from tests.sources.test_agent_server import ServedThread
from tests.sources.test_store_queries import put_random_items
from tests.support.agent_server import AgentServer
from tests.support.agents import Agent, delete, edit, open_storage, task, write
from tests.support.corpus import fingerprint
from tests.support.mongodb import dump as dump_mongodb
from tests.support.plug_ins import installed, toy_copy
from tests.support.redis import redis_database

MEMORIES = ("users", "alice", "memories")
NEEDLE = "Needle 文"


@dataclass(frozen=True)
class Sample:
    """A filled database, with the library's own view of it."""

    sources: list[str]
    long: str  # the older thread, with a fork and a subagent
    short: str
    agent: Any  # its `checkpoints()` and `graph.get_state` answer for `long`
    items: dict  # the TTL of each (namespace, key)
    dump: Callable[[], object]  # equal before and after means unchanged
    measures_json: bool = True  # whether an item's size is that of its JSON text
    keeps_run_metadata: bool = True  # whether the saver copies the run's config into each checkpoint


def fill(run, put, has_ttl):
    """`run(thread, *steps, at=None)` returns the thread's checkpoints. Returns the items."""
    first = run("long", write("/a.md", "x one\r\n"), [write("/b.md", NEEDLE), write("/memories/m.md", NEEDLE)])[-1]
    run("long", write("/abandoned.md", "x"))
    run("long", edit("/a.md", "one", "two"), task(write("/sub/c.md", "c")), delete("/b.md"), at=first)
    run("short", write("/only.md", "only"))
    return put_random_items(put, random.Random(5), has_ttl) | {(MEMORIES, "/m.md"): None}


def runner(agent):
    """`fill`'s `run`, for the threads t and u."""
    names = {"long": "t", "short": "u"}

    def run(thread, *steps, at=None):
        agent.run(*steps, thread=names[thread], at=at, prompt=f"{thread} {steps[0].id}")
        return agent.checkpoints(names[thread])

    return run


@contextmanager
def database(kind, request, folder, with_ttl=True):
    url = None if kind == "sqlite" else request.getfixturevalue("postgres_server").create_database()
    with open_storage(kind, folder, url) as storage:
        agent = Agent(storage)
        items = fill(runner(agent), storage.store.put, with_ttl and storage.store.supports_ttl)
        sources = storage.sources[:-1]
        yield Sample(sources, "t", "u", agent, items, lambda: fingerprint(sources))


@contextmanager
def mongodb(request, folder):
    url = request.getfixturevalue("mongodb_server").create_database()
    with open_storage("mongodb", folder, url) as storage:
        agent = Agent(storage)

        def put(namespace, key, value, ttl):
            if "al/" not in namespace:  # This Store joins labels with a slash.
                storage.store.put(namespace, key, value)

        items = {address: ttl for address, ttl in fill(runner(agent), put, False).items() if "al/" not in address[0]}
        yield Sample([url], "t", "u", agent, items, partial(dump_mongodb, url), measures_json=False)


@contextmanager
def thread_folder(request, folder):
    with database("sqlite", request, folder) as sample:
        yield replace(sample, sources=[f"threads:{folder}"])


@contextmanager
def agent_server(request, folder):
    with AgentServer(folder) as server:
        threads = {"long": ServedThread(server), "short": ServedThread(server)}

        def run(thread, *steps, at=None):
            threads[thread].run(*steps, at=at, title=thread)
            return threads[thread].checkpoints()

        def dump():
            items = {"namespace_prefix": [], "limit": 1000, "refresh_ttl": False}
            return server.call("POST", "/threads/search", {}), server.call("POST", "/store/items/search", items)

        items = fill(run, lambda namespace, key, value, ttl: server.put(namespace, key, value), False)
        yield Sample([server.url], threads["long"].id, threads["short"].id, threads["long"], items, dump)


@contextmanager
def export(request, folder):
    with database("sqlite", request, folder) as sample:
        parts = [["--thread", "t"], ["--thread", "u"]]
        parts += (["--namespace", label] for label in {namespace[0] for namespace, _ in sample.items})
        joined = folder / "all.jsonl"
        with joined.open("wb") as file:
            for number, part in enumerate(parts):
                to = folder / f"{number}.jsonl"
                assert CliRunner().invoke(main, ["export", *sample.sources, *part, "--to", str(to)]).exit_code == 0
                file.write(to.read_bytes())
        yield replace(sample, sources=[str(joined)], dump=joined.read_bytes)


@contextmanager
def toy(request, folder):
    with database("sqlite", request, folder, with_ttl=False) as sample, installed(folder):
        path = folder / "toy.json"
        yield replace(sample, sources=[toy_copy(*sample.sources, path)], dump=path.read_bytes)


@contextmanager
def redis(request, folder):
    with redis_database() as database:
        storage = database.storage(folder)
        agent, names = Agent(storage), {"long": "t", "short": "u"}

        def run(thread, *steps, at=None):
            agent.run(*steps, thread=names[thread], at=at, prompt=f"{thread} {steps[0].id}")
            return agent.checkpoints(names[thread])

        # Redis drops an item as it expires.
        items = {name: ttl for name, ttl in fill(run, storage.store.put, True).items() if not ttl or ttl > 0}
        yield Sample([database.url], "t", "u", agent, items, database.dump, keeps_run_metadata=False)


ADAPTERS = {
    "sqlite": partial(database, "sqlite"),
    "postgres": partial(database, "postgres"),
    "postgres-kv": partial(database, "postgres-kv"),
    "mongodb": mongodb,
    "redis": redis,
    "thread-folder": thread_folder,
    "agent-server": agent_server,
    "export": export,
    "toy": toy,
}
