"""One bad row is named, and the rest still shows."""

import json
import pickle

import ormsgpack
import pytest
from langchain.agents.middleware import AgentMiddleware, AgentState
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

import inspector
from inspector.api.content import read_bytes
from inspector.api.thread_tabs import unreadable_bytes
from inspector.model.address import StoreAddress
from tests.cleanup.stores import dump
from tests.support.agents import Agent, open_storage, write
from tests.support.reading import contents, execute, opened, replace_file_write


class Trap:
    """Makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.fixture(params=["sqlite", "postgres"])
def storage(request, tmp_path):
    """The third kind differs only in its Store."""
    url = None if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    with open_storage(request.param, tmp_path, url) as opened:
        yield opened


@pytest.fixture
def agent(storage):
    agent = Agent(storage)
    agent.run(write("/a.md", "first"), write("/b.md", "second"), write("/c.md", "third"))
    return agent


def test_bad_write_row(storage, agent, cli, tmp_path):
    sprung = tmp_path / "sprung"
    for kind, data, reason in (
        ("msgpack", b"\x8fsecond", "damaged"),
        ("pickle", pickle.dumps([Trap(sprung), "second"]), "pickled"),
        ("json", b"[" * 5000 + b'"second"' + b"]" * 5000, "nested more than 256"),
        ("zstd", b"second", "'zstd' is not known"),
        ("msgpack", ormsgpack.packb(["second"]), "doesn't map paths to files"),
    ):
        replace_file_write(storage, "second", kind, data)
        files = cli("files", *storage.sources, "--thread=t", "--json")
        assert (files.exit_code, [row["path"] for row in files.json]) == (0, ["/a.md", "/c.md"])
        assert reason in files.stderr
        history = cli("history", *storage.sources, "--thread=t", "--json").json
        (problem,) = (problem for row in history for problem in row["problems"])
        assert reason in problem
        missing = cli("cat", *storage.sources, "--thread=t", "--path=/b.md")
        assert missing.exit_code == 2
        assert reason in missing.stderr
    assert not sprung.exists()


def test_unreadable_is_never_shown_as_empty(storage, cli):
    Agent(storage).run(write("/a.md", "only"))
    replace_file_write(storage, "only", "msgpack", b"\xc1")
    result = cli("files", *storage.sources, "--thread=t", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "damaged" in result.stderr


def test_file_of_no_known_shape(storage, agent, cli):
    replace_file_write(storage, "second", "msgpack", ormsgpack.packb({"/b.md": {"content": 7}}))
    result = cli("files", *storage.sources, "--thread=t", "--json")
    assert [(row["size"], "problem" in row) for row in result.json] == [(5, False), (None, True), (5, False)]
    assert cli("cat", *storage.sources, "--thread=t", "--path=/b.md").exit_code == 2
    assert cli("state", *storage.sources, "--thread=t", "--json").json["files"]["/b.md"] == {"content": 7}


def test_damaged_checkpoint_rows(storage, agent, cli):
    spoil, one = "UPDATE checkpoints SET checkpoint = '1', metadata = '7'", agent.checkpoints()[4]
    execute(storage.checkpoints_source, f"{spoil} WHERE checkpoint_id = ?", [one])
    with inspector.open(*storage.sources) as memory:
        assert contents(memory.files("t").files) == {"/a.md": b"first", "/b.md": b"second", "/c.md": b"third"}
        assert [it.checkpoint_id for it in memory.history("t") if it.problems] == [one]
    execute(storage.checkpoints_source, spoil)
    assert cli("history", *storage.sources, "--thread=t").exit_code == 2
    assert "(unreadable)" in cli("threads", *storage.sources).stdout


def test_value_that_the_library_pickled(storage, cli, tmp_path):
    class State(AgentState):
        extra: object

    storage.saver.serde = JsonPlusSerializer(pickle_fallback=True)

    class Keeper(AgentMiddleware):
        state_schema = State

        def after_agent(self, state, runtime):
            return {"extra": Trap(tmp_path / "sprung")}

    agent = Agent(storage, middleware=[Keeper()])
    agent.model.teach("Go", [write("/a.md", "a")])
    agent.graph.invoke({"messages": [("user", "Go")]}, {"configurable": {"thread_id": "t"}})
    result = cli("state", *storage.sources, "--thread=t", "--json")
    assert result.json["files"]["/a.md"]["content"] == "a"
    assert "pickled" in result.stderr
    assert not (tmp_path / "sprung").exists()


def test_one_damaged_row_is_not_blamed_on_the_key(storage):
    storage.saver.serde = EncryptedSerializer.from_pycryptodome_aes(key=b"k" * 16)
    agent = Agent(storage)
    head = agent.run(write("/a.md", "a"))
    agent.run(write("/b.md", "b"))
    table, column = ("writes", "value") if storage.kind == "sqlite" else ("checkpoint_writes", "blob")
    spoil = f"UPDATE {table} SET {column} = ? WHERE channel = 'files' AND checkpoint_id > ?"
    execute(storage.checkpoints_source, spoil, [b"cut", head])
    with inspector.open(*storage.sources, aes_key="k" * 16) as memory:
        snapshot = memory.files("t")
    assert (list(snapshot.files), [problem.kind for problem in snapshot.problems]) == (["/a.md"], ["unreadable"])


def test_missing_ancestors(storage, agent, cli):
    execute(storage.checkpoints_source, "DELETE FROM checkpoints WHERE checkpoint_id < ?", [agent.checkpoints()[-5]])
    for command in ("files", "history", "state"):
        result = cli(command, *storage.sources, "--thread=t", "--json")
        assert result.exit_code == 0
        assert "history is incomplete" in result.stderr
    assert [row["path"] for row in cli("files", *storage.sources, "--thread=t", "--json").json] == list(agent.files())


def test_files_that_a_shallow_saver_lost_are_not_called_empty(corpus, cli):
    result = cli("files", *corpus("pg-shallow-delta").sources, "--thread=lost")
    assert result.stdout == "No files could be rebuilt.\n"
    assert "shallow saver" in result.stderr


def test_parent_cycle(storage, agent, cli):
    ids = agent.checkpoints()
    relink = "UPDATE checkpoints SET parent_checkpoint_id = ? WHERE checkpoint_id = ?"
    execute(storage.checkpoints_source, relink, [ids[-1], ids[0]])
    history = cli("history", *storage.sources, "--thread=t", "--json")
    assert [row["checkpoint_id"] for row in history.json] == ids
    files = cli("files", *storage.sources, "--thread=t", "--json")
    assert len(files.json) == 3
    assert "its own ancestor" in history.stderr
    assert "its own ancestor" in files.stderr


def test_file_of_fifty_megabytes_in_lines_of_two(storage, agent):
    text = ("x" * 2_000_000 + "\n") * 25
    replace_file_write(storage, "second", "msgpack", ormsgpack.packb({"/b.md": {"content": text, "encoding": "utf-8"}}))
    storage.store.put(("big",), "/b.md", {"content": text})
    with inspector.open(*storage.sources) as memory:
        assert memory.files("t").files["/b.md"].data == memory.item("big", "/b.md").data == text.encode()


def test_store_value_that_is_too_deep_offers_its_bytes(storage, cli):
    deep = '{"a": ' + "[" * 600 + "]" * 600 + "}"
    for key in ("deep", "fine"):
        storage.store.put(("n",), key, {"fact": key})
    execute(storage.store_source, "UPDATE store SET value = ? WHERE key = 'deep'", [deep])
    listed = cli("items", *storage.sources, "--json")
    assert [(row["value"], "problem" in row) for row in listed.json] == [(None, True), ({"fact": "fine"}, False)]
    assert "nested more than 256" in listed.stderr
    assert cli("cat", *storage.sources, "--namespace=n", "--key=deep").stdout == deep


def test_a_value_past_the_size_limit_is_refused_alone_and_offers_its_bytes(storage, agent, cli, monkeypatch):
    monkeypatch.setattr("inspector.formats.blobs._most_bytes", 1_000_000)
    giant = ormsgpack.packb({"/b.md": {"content": "x" * 2_000_000}})
    replace_file_write(storage, "second", "msgpack", giant)
    for key, size in (("giant", 2_000_000), ("small", 1)):
        storage.store.put(("n",), key, {"content": "x" * size})
    files, items = cli("files", *storage.sources, "--thread=t", "--json"), cli("items", *storage.sources, "--json")
    assert [row["path"] for row in files.json] == ["/a.md", "/c.md"]
    assert [row["value"] for row in items.json] == [None, {"content": "x"}]
    for result in (files, items):
        assert "it takes 2.0 MB, and only values of up to 1.0 MB are decoded" in result.stderr
    with opened(*storage.sources) as sources:
        item = sources.store.get(("n",), "giant")
        assert (item.raw, item.stored_size // 1_000) == (b"", 2_000)
        assert json.loads(read_bytes(sources, StoreAddress(("n",), "giant"))) == {"content": "x" * 2_000_000}
        assert not any(it.data == giant for it in sources.checkpoints.reader("t").history("all")[1])
        assert any(it.data == giant for it in sources.checkpoints.write_records("t"))
        (problem,) = sources.checkpoints.files("t").problems
        assert unreadable_bytes(sources, "t", problem.checkpoint_id) == giant


def test_a_value_past_the_size_limit_is_compared_moved_and_exported_whole(storage, monkeypatch, tmp_path):
    value = {"content": "x" * 2_000_000}
    storage.store.put(("n",), "giant", value)
    storage.store.put(("other",), "giant", {"content": "y" * 2_000_000})
    monkeypatch.setattr("inspector.formats.blobs._most_bytes", 1_000_000)
    with inspector.open(*storage.sources) as memory:
        assert [row.change for row in memory.compare("n", "other")] == ["modified"]
        memory.export(tmp_path / "out", namespace="n")
        memory.copy("n", "moved", move=True).apply()
    assert json.loads((tmp_path / "out" / "giant.json").read_bytes()) == value
    assert storage.store.get(("moved",), "giant").value == value


def test_sqlite_cells_of_the_wrong_type(sqlite_storage, cli):
    """SQLite takes any value in any column."""
    agent = Agent(sqlite_storage)
    agent.run(write("/a.md", "a"), write("/memories/m.md", "m"))
    agent.run(write("/a.md", "a"), thread="fine")
    one = agent.checkpoints()[2]
    checkpoints, store = sqlite_storage.checkpoints_source, sqlite_storage.store_source
    execute(store, "INSERT INTO store VALUES ('n', CAST(x'ff' AS TEXT), x'00ff', 5, 'soon', NULL, 'long')")
    execute(store, "INSERT INTO store VALUES (x'6e', x'6b', '{}', NULL, NULL, x'00', NULL)")
    execute(checkpoints, "UPDATE writes SET type = x'00', value = 5 WHERE thread_id = 't' AND channel = 'messages'")
    execute(
        checkpoints,
        "UPDATE checkpoints SET type = x'00', metadata = NULL WHERE checkpoint_id = ?",
        [one],
    )
    execute(checkpoints, "INSERT INTO checkpoints VALUES (x'62', '', x'ff', NULL, NULL, NULL, NULL)")
    assert len(cli("items", store, "--json").json) == 3
    assert cli("namespaces", store).exit_code == 0
    assert "fine" in cli("threads", checkpoints).stdout
    for command in ("files", "history", "state"):
        assert "/a.md" in cli(command, checkpoints, "--thread=t").stdout
    execute(store, "UPDATE store SET expires_at = '2001-01-01 00:00:00'")
    before = dump(store)
    purged = cli("purge", store, "--yes", "--json").json
    assert purged["deleted"] + purged["skipped"] == 3
    assert cli("undo", store, "--id", purged["undo"]).exit_code == 0
    assert dump(store) == before
