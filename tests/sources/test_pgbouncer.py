"""Through a real PgBouncer in transaction mode, on one server connection that the agent shares."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.store.postgres import PostgresStore

from inspector.model.connection import Connection
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, Storage, open_storage, write
from tests.support.corpus import fingerprint
from tests.support.postgres import execute, free_port, unprivileged

PROGRAM = shutil.which("pgbouncer", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
TENANTS = ("tenant_a", "Tenant B")

pytestmark = pytest.mark.skipif(not PROGRAM, reason="PgBouncer is not installed (Debian: apt-get install pgbouncer)")


@pytest.fixture
def pooled(postgres_server, postgres_url, tmp_path):
    """URLs through the pool, of the writer and of a role that may only SELECT."""
    for tenant in TENANTS:
        execute(postgres_url, f'CREATE SCHEMA "{tenant}"')
        own = psycopg.conninfo.make_conninfo(postgres_url, options=f'-csearch_path="{tenant}"'.replace(" ", "\\ "))
        with open_storage("postgres", tmp_path, own) as storage:
            Agent(storage).run(write("/a.md", tenant), write("/memories/m.md", tenant), thread=tenant)
    reader = postgres_server.create_reader(postgres_url, TENANTS[0])
    logins = [urlsplit(url) for url in (postgres_url, reader)]
    role = logins[1].username
    execute(postgres_url, f'GRANT USAGE ON SCHEMA "Tenant B" TO {role}')
    execute(postgres_url, f'GRANT SELECT ON ALL TABLES IN SCHEMA "Tenant B" TO {role}')
    execute(postgres_url, f"ALTER DATABASE {logins[0].path[1:]} SET search_path = tenant_a")
    port = free_port()
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        (folder / "users").write_text("".join(f'"{it.username}" "{it.password}"\n' for it in logins))
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres_server.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\n"
            "pool_mode = transaction\ndefault_pool_size = 1\nquery_wait_timeout = 30\n"
        )
        for path in (folder, *folder.iterdir()):
            os.chown(path, unprivileged().get("user", -1), -1)
        with subprocess.Popen([PROGRAM, "-q", "pgbouncer.ini"], cwd=folder, **unprivileged()) as process:
            try:
                while not _listens(port):
                    assert process.poll() is None, "PgBouncer did not start"
                    time.sleep(0.05)
                yield [url.replace(f":{postgres_server.port}/", f":{port}/") for url in (postgres_url, reader)]
            finally:
                process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_select_only_role_reads_each_tenant(pooled, postgres_url, cli):
    reader = pooled[1]
    before = fingerprint([postgres_url])
    assert cli("threads", reader, "--json").json[0]["thread_id"] == "tenant_a"  # the database's own search path
    for tenant in TENANTS:
        given = reader, "--schema", tenant
        assert [row["thread_id"] for row in cli("threads", *given, "--json").json] == [tenant]
        assert cli("cat", *given, "--thread", tenant, "--path", "/a.md").stdout == tenant
        assert cli("cat", *given, "--namespace", "users.alice.memories", "--key", "/m.md").stdout == tenant
        assert [row["backend"] for row in cli("writes", *given, "--json").json] == ["state", "store"]
    # PgBouncer itself refuses this start-up option.
    other = f"{reader}?options=-csearch_path%3D%22Tenant%5C%20B%22"
    assert cli("threads", other, "--json").json[0]["thread_id"] == "Tenant B"
    assert cli("threads", reader, "--json").json[0]["thread_id"] == "tenant_a"
    assert "refused the password" in cli("threads", reader.replace("@", "wrong@")).stderr
    assert fingerprint([postgres_url]) == before


def test_a_writer_that_shares_the_pool_still_writes(pooled, tmp_path):
    writer = pooled[0]
    # PgBouncer itself sets `application_name`, to that of the last client that had one.
    settings = "SELECT name || setting FROM pg_settings WHERE source = 'session' AND name <> 'application_name'"
    session = f"SELECT pg_backend_pid(), array({settings})"
    before = execute(writer, session)
    connect = {"autocommit": True, "prepare_threshold": None, "row_factory": psycopg.rows.dict_row}
    with (
        closing(psycopg.connect(writer, **connect)) as for_saver,
        closing(psycopg.connect(writer, **connect)) as for_store,
        open_sources(Connection((writer,), schema="Tenant B")) as other,
        open_sources(Connection((writer,), schema="tenant_a")) as sources,
    ):
        saver, store = PostgresSaver(for_saver), PostgresStore(for_store)
        # Older PgBouncers now and then drop a client that pipelines, whether or not anyone else reads.
        saver.supports_pipeline = store.supports_pipeline = False
        agent = Agent(Storage("postgres", saver, store, writer, writer, tmp_path))
        # More rounds than it takes the driver to prepare a statement, if it were allowed to.
        for number in range(7):
            assert other.checkpoints.threads().total == 1
            agent.run(write(f"/{number}.md", "x"), write(f"/memories/{number}.md", "y"), thread="live")
            assert len(sources.checkpoints.files("live").files) == number + 1
            assert sources.store.namespaces()[0].items == number + 2
        assert execute(writer, session) == before
        assert execute(writer, "SELECT count(*) FROM pg_prepared_statements") == [(0,)]
