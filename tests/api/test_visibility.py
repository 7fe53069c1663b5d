import pytest
from deepagents.backends import StoreBackend
from deepagents.backends.utils import create_file_data

from tests.support.agents import ROUTES, Agent, delete, edit, write


@pytest.fixture(params=["given", "learned"])
def ask(request, sqlite_storage, cli):
    agent = Agent(sqlite_storage, ROUTES | {"/team/": "store:team"})
    agent.run([write(path, path) for path in ("/draft.md", "/memories/m.md", "/team/a.md", "/workspace/w.md")])
    agent.run([write("/memory/tea.md", "Tea"), write("/memories/old/gone.md", "gone")])
    agent.run(removal := delete("/memories/old"), edit("/memories/never.md", "a", "b"), thread="later")
    agent.run([write("/team/b.md", "b"), write("/memories/b.md", "Bob's")], thread="bobs", user_id="bob")
    options = agent.route_options if request.param == "given" else []

    def run(*arguments):
        return cli("who-can-see", *sqlite_storage.sources, *options, *arguments, "--json").json

    run.removal, run.how = removal, "given" if options else "inferred"
    return run


def test_what_is_there(ask, sqlite_storage):
    mine = ask("--path", "memories/./m.md", "--thread", "later")
    assert (mine["present"], mine["namespace"], mine["key"]) == (True, ["users", "alice", "memories"], "/m.md")
    assert ask.how in mine["route"] and mine["audience"] == "Every thread of user alice, and no other user's."
    assert ask("--namespace", "users.alice.memories", "--key", "/m.md") == mine
    team = ask("--namespace", "team", "--key", "/a.md")
    assert team["path"] == "/team/a.md" and "alice and bob" in team["audience"] and len(team["writers"]) == 2
    draft = ask("--path", "/draft.md", "--thread", "t")
    assert (draft["place"], draft["present"]) == ("state", True) and draft["audience"].startswith("Only this thread")
    assert (ask("--path", "/workspace/w.md")["place"], ask("--path", "/workspace/w.md")["present"]) == ("disk", True)
    sqlite_storage.store.put(("team",), "/old.md", create_file_data("old"), ttl=-1)
    assert "expired" in ask("--path", "/team/old.md")["lifetime"]
    sqlite_storage.store.put(("stray",), "/x.md", create_file_data("x"))
    assert ask("--namespace", "stray", "--key", "/x.md")["route"].startswith("No known route")


def test_where_it_is_instead(ask):
    def instead(path, *arguments):
        answer = ask("--path", path, *arguments)
        assert answer["present"] is False
        return answer["instead"]

    assert instead("/draft.md", "--thread", "later") == ["In thread t only, as /draft.md"]
    assert instead("/memories/tea.md", "--thread", "later") == ["In thread t only, as /memory/tea.md"]
    assert instead("/memories/m.md", "--user", "bob") == ["In namespace users.alice.memories, as /m.md"]
    [deleted] = instead("/memories/old/gone.md", "--thread", "later")
    assert deleted.startswith("Deleted") and ask.removal.id in deleted
    assert "failed" in instead("/memories/never.md", "--thread", "later")[0]
    assert instead("/memories/nothing.md", "--user", "alice") == []
    assert ask("--path", "/memories/m.md")["present"] is None


def test_a_route_to_an_outer_namespace_sees_in(sqlite_storage, cli):
    Agent(sqlite_storage).run(write("/memories/m.md", "private"))
    assert StoreBackend(store=sqlite_storage.store, namespace=lambda _: ("users",)).grep("private").matches
    asked = ("--path", "/memories/m.md", "--user", "alice", "--route", "/all/=store:users", "--json")
    audience = cli("who-can-see", *sqlite_storage.sources, *asked).json["audience"]
    assert "/all/" in audience and "no other user" not in audience


@pytest.mark.parametrize(
    "arguments", [(), ("--path", " "), ("--path", "/a/../b"), ("--path", "/a", "--thread", "none")]
)
def test_bad_input(sqlite_storage, cli, arguments):
    done = cli("who-can-see", *sqlite_storage.sources, *arguments)
    assert done.exit_code == 2 and done.stderr.count("\n") == 1


def test_a_match_confirms_the_user_of_deepagents_0_4(corpus, cli):
    seen = cli("who-can-see", *corpus("v0.4").sources, "--namespace=users.alice", "--key=/prefs.md", "--json").json
    assert "users.{user_id}" in seen["route"]
    assert seen["audience"] == "Every thread of user alice, and no other user's."
