"""On PostgreSQL, threads are deleted in the schema that was read, and never from an Agent Server's own tables."""

import pytest

from tests.cleanup.stores import dump
from tests.support.agents import Agent, write
from tests.support.reading import execute

pytestmark = pytest.mark.parametrize("storage", ["postgres"], indirect=True)
TABLES = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")


def as_agent_servers(source):
    for table in TABLES:
        execute(source, f"ALTER TABLE {table} ALTER thread_id TYPE uuid USING thread_id::uuid")
    execute(source, 'CREATE TABLE thread (thread_id uuid, status text, metadata jsonb, "values" jsonb)')
    execute(source, "CREATE TABLE run (run_id uuid, thread_id uuid, assistant_id uuid, status text, kwargs jsonb)")


@pytest.mark.parametrize("bytes_per_batch", [1, 4_000_000])
def test_a_thread_of_the_same_name_in_another_schema_stays(storage, cli, monkeypatch, bytes_per_batch):
    monkeypatch.setattr("inspector.cleanup.deleting.BYTES_PER_BATCH", bytes_per_batch)
    Agent(storage).run(write("/a.md", "a"))
    source = storage.checkpoints_source
    execute(source, 'CREATE SCHEMA "Tenant"')
    for table in TABLES:
        execute(source, f'CREATE TABLE "Tenant".{table} AS TABLE {table}')
    tenant = f"{source}{'&' if '?' in source else '?'}options=-csearch_path%3D%22Tenant%22"

    def counts():
        return [execute(source, f'SELECT count(*) FROM "Tenant".{table}')[0][0] for table in TABLES]

    public, before = dump(source), counts()
    change = cli("delete-threads", tenant, "--thread", "t", "--yes", "--json").json["undo"]
    assert (counts(), dump(source)) == ([0, 0, 0], public)
    assert "different database" in cli("undo", source, "--schema", "public", "--id", change).stderr
    cli("undo", tenant, "--id", change)
    assert (counts(), dump(source)) == (before, public)


def test_an_agent_servers_threads_are_refused_but_its_store_is_not(storage, cli):
    thread, source = "00000000-0000-0000-0000-000000000001", storage.checkpoints_source
    Agent(storage).run(write("/memories/a.md", "a"), thread=thread)
    as_agent_servers(source)
    original = dump(source)

    for choice in (("--thread", thread), ("--idle", "0s")):
        refused = cli("delete-threads", source, *choice, "--yes")
        assert (refused.exit_code, "through the server" in refused.stderr, dump(source)) == (2, True, original)
    purged = cli("purge", source, "--namespace", "users", "--all", "--yes", "--json")
    assert (purged.json["deleted"], "failed" in purged.stderr) == (1, False)
    cli("undo", source, "--id", purged.json["undo"])
    assert dump(source) == original
