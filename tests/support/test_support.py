"""Other tests lean on these helpers, so a helper that proves nothing would hide their failures."""

import subprocess
import sys
from pathlib import Path

import psycopg
import pytest

from tests.support.agents import Agent, delete, edit, read, task, write
from tests.support.corpus import fingerprint
from tests.support.postgres import PostgresServer, execute, with_login
from tests.support.systems import need_servers


def test_scripted_calls_reach_all_three_places(storage):
    agent = Agent(storage)
    first = agent.run(write("/a.md", "one"), write("/gone.md", "x"), delete("/gone.md"))
    agent.run(
        [write("/memories/m.md", "kept"), write("/workspace/w.md", "disk")],
        read("/a.md"),
        edit("/a.md", "one", "two"),
        [task(write("/b.md", "b")), task(write("/memories/s.md", "sub"), name="researcher")],
        user_id="bob",
    )
    assert agent.files() == {"/a.md": b"two", "/b.md": b"b"}
    assert {item.key for item in storage.store.search(("users", "bob", "memories"))} == {"/m.md", "/s.md"}
    assert (storage.workspace / "w.md").read_text() == "disk"

    fork = agent.run(write("/c.md", "c"), at=first)
    assert agent.files(at=fork) == {"/a.md": b"one", "/c.md": b"c"}
    assert agent.checkpoints()[-1] == fork


def test_fingerprint_sees_a_change_in_each_place(storage):
    agent = Agent(storage)
    for change in (
        lambda: agent.run(write("/a.md", "a")),
        lambda: storage.store.put(("a",), "key", {}),
        (storage.workspace / "new.md").touch,
    ):
        before = fingerprint(storage.sources)
        assert fingerprint(storage.sources) == before
        change()
        assert fingerprint(storage.sources) != before


def test_a_dumped_case_loads(corpus):
    case = corpus("pg-shallow")
    threads = execute(case.sources[0], "SELECT DISTINCT thread_id FROM checkpoints")
    assert {thread for (thread,) in threads} == set(case.expected["threads"])


def test_server_has_pgvector_passwords_and_readers(postgres_server, postgres_url):
    execute(postgres_url, "CREATE EXTENSION vector; CREATE TABLE points AS SELECT '[3,4]'::vector AS point")
    reader = postgres_server.create_reader(postgres_url)
    assert execute(reader, "SELECT vector_norm(point) FROM points") == [(5.0,)]
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        execute(reader, "DELETE FROM points")
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        execute(with_login(postgres_url, "postgres", "wrong"), "SELECT 1")


def test_server_keeps_its_data_and_port_over_a_restart():
    with PostgresServer() as server:
        url = server.create_database()
        server.restart()
        assert execute(url, "SHOW server_encoding") == [("UTF8",)]
    with pytest.raises(psycopg.OperationalError):
        execute(url, "SELECT 1")


def test_server_ends_when_its_owner_crashes(qtbot):
    need_servers()
    crash = (
        "import os; from tests.support.postgres import PostgresServer, execute\n"
        "server = PostgresServer(); server.start()\n"
        "print(execute(server.url, 'SHOW data_directory')[0][0], flush=True); os._exit(1)"
    )
    done = subprocess.run([sys.executable, "-c", crash], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    data = Path(done.stdout.splitlines()[-1])
    qtbot.waitUntil(lambda: not data.exists(), timeout=60_000)
