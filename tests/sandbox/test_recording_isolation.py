"""A recorded program reads the user's real data, changes none of it, and reaches only the allowed hosts."""

import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from inspector.model.run.events import Failed, Refused
from inspector.model.run.hosts import parse_host
from tests.sandbox.programs import contents, files_of, opened, output, record, write_program
from tests.sandbox.runs import landing, needs_bubblewrap
from tests.sandbox.test_models import openai_reply, serving
from tests.support import postgres

# Its first, plain run fills the real databases. The recorded one goes on from there.
TWO_TURNS = """
import asyncio, os, sys
from kit import *

def steps():
    if sys.argv[1] == "first":
        return turn(*(write(path, "old") for path in ("/a.md", "/untouched.md", "/memories/m.md", "/out/o.md")))
    return turn(*(edit(path, "old", "new") for path in ("/a.md", "/memories/m.md", "/out/o.md")))

def agent(saver, store):
    backend = routed(out=FilesystemBackend(os.path.join(os.environ["DATA"], "out"), virtual_mode=True))
    return create_deep_agent(Model(), backend=backend, store=store, checkpointer=saver)

async def on_postgres(url):
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from langgraph.store.postgres import AsyncPostgresStore

    pooled = AsyncPostgresStore.from_conn_string(url, pool_config={"max_size": 2})
    async with AsyncPostgresSaver.from_conn_string(url) as saver, pooled as store:
        await saver.setup(), await store.setup()
        await agent(saver, store).ainvoke(*steps())

def on_sqlite(path):
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.store.sqlite import SqliteStore

    with SqliteSaver.from_conn_string(path) as saver, SqliteStore.from_conn_string(path) as store:
        store.setup()
        agent(saver, store).invoke(*steps())

asyncio.run(on_postgres(os.environ["URL"])) if "URL" in os.environ else on_sqlite(os.environ["DATA"] + "/app.db")
"""


def go_on_from_real_data(tmp_path, **variables):
    (data := tmp_path / "data").mkdir()
    variables["DATA"] = str(data)
    program = write_program(tmp_path / "project", TWO_TURNS)
    subprocess.run([sys.executable, program, "first"], env=variables, check=True)
    url = variables.get("URL")
    before = contents(data), url and postgres.dump(url)

    environment = tuple(f"{name}={value}" for name, value in variables.items())
    events = record(program.parent, TWO_TURNS, "second", environment=environment, keep_in=str(tmp_path / "kept"))

    assert [(landing(it), it.before.data, it.after.data) for it in events.writes] == [
        (place, b"old", b"new") for place in ("state /a.md", "store:notes /m.md", "disk /o.md")
    ], output(events) + events.notices
    assert (contents(data), url and postgres.dump(url)) == before
    with opened(tmp_path / "kept") as sources:
        assert files_of(sources, "t") == {"/a.md": b"new", "/untouched.md": b"old"}


@pytest.mark.parametrize("level", ["", "none"])
def test_a_sqlite_file_and_a_folder_named_only_as_it_runs(tmp_path, monkeypatch, level):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", level)
    go_on_from_real_data(tmp_path)


def test_a_postgresql_saver_and_store(tmp_path, postgres_url):
    go_on_from_real_data(tmp_path, URL=postgres_url)


def test_two_processes_seem_to_share_one_postgresql(tmp_path, postgres_url):
    source = f"""
        import multiprocessing
        from langgraph.checkpoint.postgres import PostgresSaver
        from langgraph.graph import START, MessagesState, StateGraph
        from langgraph.store.postgres import PostgresStore

        def count(state, *, store):
            store.put(("turns",), str(len(state["messages"])), {{}})
            print(len(state["messages"]), len(store.search(("turns",))))

        def turn(url={postgres_url!r}):
            with PostgresSaver.from_conn_string(url) as saver, PostgresStore.from_conn_string(url) as store:
                graph = StateGraph(MessagesState).add_node(count).add_edge(START, "count").compile(saver, store=store)
                graph.invoke({{"messages": ["Hello"]}}, {{"configurable": {{"thread_id": "t"}}}})

        turn()
        child = multiprocessing.get_context("fork").Process(target=turn)
        child.start(), child.join()
        turn()
    """
    events = record(tmp_path, source)

    assert output(events) == "1 1\n2 2\n3 3\n"
    assert "the later one" not in events.notices


@pytest.mark.parametrize("level", ["", "none"])
def test_its_own_sql_never_reaches_postgresql(tmp_path, postgres_url, monkeypatch, level):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", level)
    source = f"""
        import psycopg
        from langgraph.store.postgres import PostgresStore

        with PostgresStore.from_conn_string({postgres_url!r}) as store:
            store.setup()
            store.put(("facts",), "f1", {{}})
            print([item.key for item in store.search(("facts",))])
        psycopg.connect({postgres_url!r}, autocommit=True).execute("CREATE TABLE made (a int)")
    """
    events = record(tmp_path, source, allowed_hosts=(parse_host("localhost"),))

    assert output(events).startswith("['f1']\n")
    assert [(it.backend, it.outcome) for it in events.writes] == [("store", "ok"), ("other", "refused")]
    assert postgres.execute(postgres_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []


@pytest.mark.parametrize("level", ["", "none"])
def test_only_the_allowed_host_is_reached_also_from_a_child(tmp_path, monkeypatch, level):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", level)
    source = """
        import subprocess, sys, urllib.request

        for url in sys.argv[1:]:
            subprocess.run([sys.executable, "-c", f"import urllib.request; urllib.request.urlopen({url!r})"])
    """
    with serving(openai_reply) as (allowed, reached), serving(openai_reply) as (other, unreached):
        events = record(tmp_path, source, allowed, other, allowed_hosts=(parse_host(allowed),))

    assert (len(reached), unreached) == (1, [])
    assert events.of(Refused) == [Refused(parse_host(other))]


@needs_bubblewrap
def test_it_sees_the_folders_that_it_spells_out_but_no_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "from the environment")
    for name in ("spelled/a.txt", "spelled/.env", ".hidden/a.txt", "unnamed/a.txt", "given/a.txt", "single/a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("real")
    source = f"""
        import os, pathlib

        for folder in ({str(tmp_path / "spelled")!r}, "../.hidden", ".." + "/unnamed", ".." + "/given"):
            print(sorted((path.name, path.read_text()) for path in pathlib.Path(folder).glob("*")))
        with open("../single/a.txt", "a") as file:
            file.write(" " + os.environ.get("MY_TOKEN", "and more"))
    """
    events = record(tmp_path / "project", source, other_folders=(str(tmp_path / "given"),))

    assert output(events).splitlines() == ["[('.env', ''), ('a.txt', 'real')]", "[]", "[]", "[('a.txt', 'real')]"]
    assert [(it.origin, it.before.data, it.after.data) for it in events.writes] == [
        ("outside", b"real", b"real and more")
    ]
    assert (tmp_path / "single/a.txt").read_text() == "real"


@needs_bubblewrap
def test_a_root_too_large_to_copy_stops_the_program_with_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setattr("inspector.sandbox.isolation.disk._MOST_BROUGHT_IN", 2)
    (tmp_path / "large").mkdir()
    (tmp_path / "large/a.txt").write_text("real")
    events = record(tmp_path / "project", "from kit import *; print('once'); FilesystemBackend('..' + '/large')")

    (failed,) = events.of(Failed)
    assert "name it as a source" in failed.message
    assert output(events).count("once\n") == 1


class RefusingKeys(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append((self.headers["Host"], "not-a-real-key" in str(self.headers)))
        self.send_error(401)

    def log_message(self, *_):
        pass


@needs_bubblewrap
def test_two_names_on_one_port_stay_apart_and_a_withheld_key_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "the-users-own-key")
    source = """
        import anthropic, asyncio, contextlib, os

        async def ask(name):
            key = os.environ["ANTHROPIC_API_KEY"]
            client = anthropic.AsyncAnthropic(api_key=key, base_url=f"http://{name}.test", max_retries=0)
            await client.messages.create(model="m", max_tokens=1, messages=[])

        for name in ("one", "other"):
            with contextlib.suppress(anthropic.APIError):
                asyncio.run(ask(name))
        asyncio.run(ask("two"))
    """
    dialled, connect = [], socket.create_connection
    with ThreadingHTTPServer(("127.0.0.1", 0), RefusingKeys) as server:
        # Whatever name the gateway dials, it gets this server.
        monkeypatch.setattr(
            socket, "create_connection", lambda to, *_: dialled.append(to) or connect(server.server_address)
        )
        server.seen = []
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        events = record(tmp_path, source, allowed_hosts=(parse_host("one.test"), parse_host("two.test:80")))
        server.shutdown()

    assert dialled == [("one.test", 80), ("two.test", 80)], output(events)
    assert server.seen == [("one.test", True), ("two.test", True)]
    assert events.of(Refused) == [Refused(parse_host("other.test:80"))]
    assert "--env ANTHROPIC_API_KEY" in events.of(Failed)[0].message
