"""The PostgreSQL database behind an Agent Server answers as `PostgresSaver`'s own tables do."""

import uuid

import pytest

from inspector.model.connection import Connection
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, edit, open_storage, task, write
from tests.support.postgres import execute

FIRST, SECOND, ABSENT = (str(uuid.UUID(int=0xABC0 + number)) for number in range(3))
ID_COLUMNS = {
    "checkpoints": ("thread_id", "checkpoint_id", "parent_checkpoint_id"),
    "checkpoint_blobs": ("thread_id",),
    "checkpoint_writes": ("thread_id", "checkpoint_id", "task_id"),
}


def as_a_server_keeps_it(url):
    for table, columns in ID_COLUMNS.items():
        for column in columns:
            execute(url, f"ALTER TABLE {table} ALTER {column} TYPE uuid USING {column}::uuid")
    execute(url, "ALTER TABLE checkpoints DROP type, ADD run_id uuid; ALTER TABLE checkpoint_writes DROP task_path")
    execute(url, 'CREATE TABLE thread (thread_id uuid, status text, "values" jsonb)')
    execute(url, "CREATE TABLE run (run_id uuid, thread_id uuid, kwargs jsonb)")


@pytest.fixture
def url(postgres_url, tmp_path):
    with open_storage("postgres", tmp_path, postgres_url) as storage:
        agent = Agent(storage, memory=["/memories/m.md"])
        agent.run(write("/a.md", "one"), write("/memories/m.md", "tea"), task(write("/b.md", "b")), thread=FIRST)
        agent.run(edit("/a.md", "one", "two"), thread=FIRST)
        agent.run(write("/a.md", "three"), thread=SECOND, durability="exit")
    return postgres_url


def test_every_question_gets_the_same_answer(url, cli):
    checkpoint = cli("history", url, "--thread", FIRST, "--json").json[3]["checkpoint_id"]
    questions = [
        ("threads",),
        ("writes",),
        ("storage",),
        ("doctor",),
        ("search", "--text=two"),
        ("search", "--text=tea"),
        ("search", "--text=one", "--earlier"),
        ("writes", "--namespace=users.alice"),
        ("diff", "--thread", FIRST, "--from", checkpoint),
        ("files", "--thread", FIRST, "--at", checkpoint),
        *((name, "--thread", thread) for name in ("files", "history", "state") for thread in (FIRST, SECOND)),
    ]

    def answers():
        found = {asked: cli(*asked, url, "--json").json for asked in questions}
        found["storage",] = [row for row in found["storage",] if row["name"] != "free"]
        steps = [step for asked in found if asked[0] == "history" for step in found[asked]]
        return found, [set(step.pop("nodes")) for step in steps], [set(step.pop("channels")) for step in steps]

    expected, nodes, channels = answers()
    as_a_server_keeps_it(url)
    found, known_nodes, known_channels = answers()
    assert found == expected
    assert all(known >= written for known, written in zip(known_channels, channels, strict=True))
    # These tables don't record a task's path, so some nodes go unnamed.
    assert all(known <= ran for known, ran in zip(known_nodes, nodes, strict=True))


def test_an_id_that_is_no_uuid_is_merely_absent(url, cli):
    as_a_server_keeps_it(url)
    for thread in ("typo", ABSENT):
        for command in ("files", "history", "writes"):
            result = cli(command, url, "--thread", thread)
            assert (result.exit_code, "no thread" in result.stderr) == (2, True), result.stderr
    with open_sources(Connection((url,))) as sources:
        assert list(sources.checkpoints.thread_starts(["typo", FIRST])) == [FIRST]


def test_it_is_told_from_a_savers_own_database(url):
    def of_agent_server():
        with open_sources(Connection((url,))) as sources:
            return sources.checkpoints.layout.of_agent_server

    assert not of_agent_server()
    as_a_server_keeps_it(url)
    assert of_agent_server()
