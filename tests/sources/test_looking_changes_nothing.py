"""Databases in the states that people really have them in. None is changed by being read."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from deepagents.backends.utils import create_file_data
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer

import inspector
from inspector.model.errors import SourceError
from tests.support import postgres
from tests.support.agents import Agent, config, write
from tests.support.corpus import fingerprint
from tests.support.reading import contents, execute, opened, public_folder, without_root
from tests.support.systems import WINDOWS, posix_only

KEY = "0123456789abcdef"


def files_in(*sources, **options):
    with inspector.open(*sources, **options) as memory:
        return contents(memory.files("t").files)


def test_every_command_leaves_everything_as_it_was(storage, cli):
    Agent(storage).run(write("/a.md", "a"), write("/memories/m.md", "m"), write("/workspace/w.md", "w"))
    if storage.kind != "postgres-kv":
        storage.store.put(("users", "alice"), "old", {"fact": 1}, ttl=-60)
    before = fingerprint(storage.sources)
    for command, *options in (
        ["threads"],
        ["history", "--thread=t"],
        ["files", "--thread=t"],
        ["state", "--thread=t"],
        ["cat", "--thread=t", "--path=/a.md"],
        ["cat", "--namespace=users.alice.memories", "--key=/m.md"],
        ["namespaces"],
        ["items"],
    ):
        result = cli(command, *storage.sources, *options)
        assert (result.exit_code, result.stderr) == (0, "")
    assert fingerprint(storage.sources) == before


def test_valid_database_with_no_rows(storage, cli):
    for command in ("threads", "namespaces", "items"):
        assert cli(command, *storage.sources, "--json").json == []
    assert cli("threads", *storage.sources).stdout == "No threads.\n"


def test_tables_of_the_application_alongside(storage):
    Agent(storage).run(write("/a.md", "a"), write("/memories/m.md", "m"))
    for source in {storage.checkpoints_source, storage.store_source}:
        execute(source, 'CREATE TABLE "odd "" name" (thread_id text, prefix text, key text, value text)')
        execute(source, "CREATE TABLE settings (prefix text, key text, value text, created_at text, updated_at text)")
    if storage.kind == "sqlite":
        execute(storage.checkpoints_source, "CREATE TABLE store (id integer, address text)")
        execute(storage.store_source, "CREATE TABLE checkpoints (id integer, reached text)")
    with inspector.open(*storage.sources) as memory:
        assert list(memory.files("t").files) == ["/a.md"]
        assert [item.key for item in memory.items()] == ["/m.md"]


def test_encrypted_checkpoints(storage, cli):
    storage.saver.serde = EncryptedSerializer.from_pycryptodome_aes(key=KEY.encode())
    Agent(storage).run(write("/a.md", "secret"), prompt="Hidden title")
    assert files_in(*storage.sources, aes_key=KEY) == {"/a.md": b"secret"}
    assert "Hidden title" in cli("threads", *storage.sources, env={"LANGGRAPH_AES_KEY": KEY}).stdout
    for key, said in ((None, "are encrypted"), ("f" * 16, "doesn't open"), ("short", "doesn't open")):
        for command in ("files", "history", "state"):
            result = cli(command, *storage.sources, "--thread=t", env={"LANGGRAPH_AES_KEY": key})
            assert (result.exit_code, result.stdout) == (2, "")
            assert said in result.stderr
            assert "LANGGRAPH_AES_KEY" in result.stderr
    listed = cli("threads", *storage.sources)
    assert "(unreadable)" in listed.stdout
    assert "are encrypted" in listed.stderr


def test_titles_of_threads_that_begin_without_a_message(storage):
    agent = Agent(storage)
    agent.graph.update_state(config("seeded"), {"files": {"/a.md": create_file_data("a")}})
    agent.run(thread="seeded", prompt="After an update")
    agent.run(write("/a.md", "a"), thread="exit", prompt="Saved at the end", durability="exit")
    agent.graph.update_state(config("twice"), {"files": {"/a.md": create_file_data("a")}})
    agent.run(thread="twice", prompt="Both at once", durability="exit")
    agent.graph.update_state(config("silent"), {"files": {"/a.md": create_file_data("a")}})
    with opened(*storage.sources) as sources:
        openings = sources.checkpoints.thread_starts(["seeded", "exit", "twice", "silent", "absent"])
    assert {thread_id: opening.title for thread_id, opening in openings.items()} == {
        "seeded": "After an update",
        "exit": "Saved at the end",
        "twice": "Both at once",
        "silent": None,
    }


def test_titles_under_a_shallow_saver(corpus):
    with opened(*corpus("pg-shallow").sources) as sources:
        for thread_id, opening in sources.checkpoints.thread_starts(["shallow-1", "shallow-2"]).items():
            assert opening.title == sources.checkpoints.state(thread_id).messages[0].text


def test_mentions_are_scanned_in_parts(storage, monkeypatch):
    monkeypatch.setattr("inspector.sources.sql.checkpoints._CHECKPOINTS_PER_SCAN", 1)
    agent = Agent(storage)
    for thread_id, text in (("old", '100% "文"'), ("other", "100 文"), ("new", '100% "文"')):
        agent.run(write("/memories/m.md", text), thread=thread_id)
    with opened(*storage.sources) as sources:
        assert list(sources.checkpoints.scan_mentions('0% "文"', sources.checkpoints.threads().rows)) == [
            {"new"},
            set(),
            {"old"},
        ]
        assert sources.checkpoints.threads(offset=5).total == 3


@pytest.fixture
def live_file(sqlite_storage):
    """A file whose writer is still connected, and whose tables are all in the -wal."""
    Agent(sqlite_storage).run(write("/a.md", "a"))
    return sqlite_storage.checkpoints_source


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize("sidecars", [(), ("-wal",), ("-wal", "-shm")])
def test_copied_sqlite_file(live_file, sqlite_storage, sidecars, read_only):
    files_in(live_file)
    if not sidecars:
        sqlite_storage.saver.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with public_folder() as folder:
        copy = folder / ("copy #1.sqlite" if WINDOWS else "copy #1?.sqlite")
        for suffix in ("", *sidecars):
            shutil.copy(live_file + suffix, f"{copy}{suffix}")
        if sidecars:
            with closing(sqlite3.connect(f"{copy.as_uri()}?immutable=1", uri=True)) as alone:
                assert alone.execute("SELECT name FROM sqlite_master").fetchall() == []
        before = fingerprint([folder])
        if read_only:
            for path in (*folder.iterdir(), folder):
                path.chmod(0o555)
            with without_root():
                assert files_in(copy) == {"/a.md": b"a"}
        else:
            assert files_in(copy) == {"/a.md": b"a"}
        assert fingerprint([folder]) == before


@posix_only("permission bits")
def test_file_that_may_not_be_read(live_file):
    files_in(live_file)
    with public_folder() as folder:
        shutil.copy(live_file, folder / "closed.sqlite")
        (folder / "closed.sqlite").chmod(0)
        with without_root(), pytest.raises(SourceError, match="check that you may read it"):
            files_in(folder / "closed.sqlite")


@pytest.mark.parametrize("storage", ["postgres", "postgres-kv"], indirect=True)
def test_role_that_may_only_select(storage, postgres_server):
    Agent(storage).run(write("/a.md", "a"), write("/memories/m.md", "m"))
    with inspector.open(postgres_server.create_reader(storage.store_source)) as memory:
        assert [thread.thread_id for thread in memory.threads()] == ["t"]
        assert list(memory.files("t").files) == ["/a.md"]
        assert memory.item("users.alice.memories", "/m.md").data == b"m"


@pytest.mark.parametrize("storage", ["postgres"], indirect=True)
def test_role_without_select_is_told_what_to_grant(storage, postgres_server, cli):
    reader = postgres_server.create_reader(storage.store_source, schema="information_schema")
    result = cli("threads", reader)
    assert result.exit_code == 2
    assert "grant this role" in result.stderr


@pytest.mark.parametrize("storage", ["postgres"], indirect=True)
def test_nothing_is_left_on_a_pooled_connection(storage):
    Agent(storage).run(write("/a.md", "a"))
    with opened(storage.store_source) as sources:
        for _ in range(12):
            sources.checkpoints.files("t")
        database = sources.store.database
        assert database.query("SELECT name FROM pg_prepared_statements") == []
        assert database.query("SELECT name FROM pg_settings WHERE source = 'session' AND name !~ '^transaction_'") == []
        states = "SELECT state FROM pg_stat_activity WHERE application_name = 'memory-inspector'"
        assert postgres.execute(storage.store_source, states) == [("idle",)]


def test_the_connection_itself_cannot_write(storage):
    with opened(*storage.sources) as sources, pytest.raises(SourceError, match=r"read-?only"):
        sources.store.database.query(f"DELETE FROM {sources.store.table.sql}")


@pytest.mark.parametrize("storage", ["postgres"], indirect=True)
def test_round_trips_do_not_grow_with_history(storage, monkeypatch):
    agent = Agent(storage)
    agent.run(write("/a.md", "a"), thread="short")
    agent.run(write("/a.md", "a"), *(write("/memories/m.md", str(number)) for number in range(140)), thread="long")
    with opened(storage.store_source) as sources:
        database, queries = sources.store.database, []
        query = database.query
        monkeypatch.setattr(database, "query", lambda *arguments: queries.append(arguments) or query(*arguments))
        for thread_id in ("short", "long"):
            for read, most in (
                (sources.checkpoints.log, 5),
                (sources.checkpoints.files, 9),
                (sources.checkpoints.state, 9),
            ):
                queries.clear()
                read(thread_id)
                assert 0 < len(queries) <= most
