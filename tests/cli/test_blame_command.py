"""`blame` names the write behind each line, and nobody where the data doesn't decide."""

import json

import pytest
from deepagents.backends.utils import create_file_data

from tests.support.agents import Agent, edit, write

NAMESPACE = ("users", "alice", "memories")
ITEM = ("--namespace", "users.alice.memories", "--key", "/m.md")


@pytest.fixture
def blame(cli, sqlite_storage):
    def run(*options, sources=None):
        done = cli("blame", *(sources or sqlite_storage.sources), *options, "--json")
        assert done.exit_code == 0, done.stderr
        lines = json.loads(done.stdout)
        return [(it["text"], it["write"]["tool_call_id"] if it["write"] else it["set_by"]) for it in lines]

    return run


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("/m.md", ("--thread", "t", "--path", "/m.md")),
        ("/memories/m.md", ITEM),
        ("/workspace/m.md", ("--path", "m.md")),
    ],
)
def test_each_line_names_its_call_in_every_place(blame, sqlite_storage, path, options):
    first, second = write(path, "one\n  two\nthree"), edit(path, "two", "2")
    Agent(sqlite_storage).run(first, second)
    assert blame(*options) == [("one", first.id), ("  2", second.id), ("three", first.id)]


def test_a_thread_file_at_an_earlier_checkpoint(blame, sqlite_storage):
    agent, first = Agent(sqlite_storage), write("/a.md", "one\ntwo\n")
    before = agent.run(first)
    agent.run(edit("/a.md", "two", "2"))
    assert blame("--thread", "t", "--path", "/a.md", "--at", before) == [("one", first.id), ("two", first.id)]


def test_a_line_is_from_outside_only_if_the_threads_were_read(blame, sqlite_storage):
    first = write("/memories/m.md", "one\n")
    Agent(sqlite_storage).run(first)
    value = sqlite_storage.store.get(NAMESPACE, "/m.md").value
    sqlite_storage.store.put(NAMESPACE, "/m.md", value | {"content": "one\nby hand\n"})
    route = ("--route", "/memories/=store:users.{user_id}.memories")
    assert blame(*ITEM, *route) == [("one", first.id), ("by hand", "outside")]
    (store,) = (source for source in sqlite_storage.sources if "store" in source.rpartition("/")[2])
    assert blame(*ITEM, sources=[store]) == [("one", "unknown"), ("by hand", "unknown")]


def test_a_record_that_nothing_fits_comes_from_outside(blame, sqlite_storage):
    Agent(sqlite_storage).run(write("/a.md", "a"))
    sqlite_storage.store.put(NAMESPACE, "fact", {"likes": "tea"})
    assert {set_by for _, set_by in blame("--namespace", "users.alice.memories", "--key", "fact")} == {"outside"}


def test_secrets_are_masked_unless_revealed(blame, cli, sqlite_storage):
    call = write("/.env", "TOKEN=hunter2\n")
    Agent(sqlite_storage).run(call)
    options = "--thread", "t", "--path", "/.env"
    assert "hunter2" not in cli("blame", *sqlite_storage.sources, *options, "--json").stdout
    assert blame(*options, "--reveal") == [("TOKEN=hunter2", call.id)]


def test_the_table_keeps_indentation_and_spells_out_escapes(cli, sqlite_storage):
    Agent(sqlite_storage).run(write("/a.py", "if x:\n    y\x1b[2J\n"))
    lines = cli("blame", *sqlite_storage.sources, "--thread", "t", "--path", "/a.py").stdout.splitlines()
    assert lines[2].index("y\\x1b[2J") == lines[1].index("if x:") + 4


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ((), "Name one entry"),
        (("--key", "/m.md", "--path", "/m.md"), "Name one entry"),
        (("--path", "/absent.md"), "No open workspace has /absent.md"),
        (("--thread", "t", "--path", "/absent.md"), "There is no /absent.md"),
        (ITEM, "There is no key"),
    ],
)
def test_what_cannot_be_blamed_says_why(cli, sqlite_storage, options, said):
    Agent(sqlite_storage).run(write("/a.md", "a"))
    done = cli("blame", *sqlite_storage.sources, *options)
    assert (done.exit_code, done.stdout) == (2, "")
    assert said in done.stderr


def test_every_edit_of_a_shared_memory_is_named(blame, sqlite_storage, monkeypatch):
    """Each edit rewrites the count too, so no earlier one's text is still there."""
    monkeypatch.setattr("inspector.analysis.writes.matching._MOST_EDITS", 2)
    monkeypatch.setattr("inspector.analysis.blame.history._MOST_ROWS", 3)
    sqlite_storage.store.put(("team",), "/m.md", create_file_data("0 facts so far"))
    team, other = (Agent(sqlite_storage, {"/memories/": f"store:{name}"}) for name in ("team", "other"))
    edits = [edit("/memories/m.md", f"{it} facts so far", f"Fact {it}\n{it + 1} facts so far") for it in range(7)]
    for number, call in enumerate(edits):
        team.run(call, thread=f"t{number}", user_id=None)
        if number == 2:
            other.run(write("/memories/m.md", "one"), edit("/memories/m.md", "one", "Elsewhere."), user_id=None)
    lines = [(f"Fact {number}", call.id) for number, call in enumerate(edits)]
    assert blame("--namespace=team", "--key=/m.md") == [*lines, ("7 facts so far", edits[-1].id)]
