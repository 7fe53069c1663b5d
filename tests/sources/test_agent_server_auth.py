"""A real `langgraph dev` with custom auth: Bearer tokens, a scoped Store, sizes and summaries."""

import pytest

from inspector.model.connection import Connection
from inspector.model.credentials import CredentialError
from inspector.sources.opening import open_sources
from tests.support.agent_server import AgentServer
from tests.support.agents import write

# The first run installs the server.
pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with AgentServer(tmp_path_factory.mktemp("agent-server"), token="ann/all") as running:
        running.thread = running.run(write("/memories/m.md", "tea"), user_id="ann")
        for user in ("anna", "bob"):
            running.put(["users", user, "memories"], "/m.md", {"content": user})
        yield running


@pytest.fixture
def ask(server, cli):
    def run(token, command, *options):
        return cli(command, server.url, *options, "--api-key-env=TOKEN", "--json", env={"TOKEN": token})

    return run


def owners(result):
    return [item["namespace"][1] for item in result.json]


@pytest.mark.parametrize("token", ["ann/all", "Bearer ann/all", " authorization: bearer ann/all\n"])
def test_a_token_opens_it_however_it_is_pasted(server, ask, token):
    assert server.thread in [row["thread_id"] for row in ask(token, "threads").json]
    everything = ask(token, "items")
    assert owners(everything) == ["ann", "anna", "bob"]
    assert "refuses" not in everything.stderr


@pytest.mark.parametrize("token", ["s3cret", "Bearer s3cret", "Bearer banned"])
def test_a_wrong_token_is_asked_for_again_and_not_shown(server, token):
    with pytest.raises(CredentialError) as caught:
        open_sources(Connection((server.url,), api_key=token))
    assert (caught.value.kind, caught.value.refused) == ("api_key", True)
    assert token.split()[-1] not in str(caught.value)


@pytest.mark.parametrize("token", ["ann/own", "ann/indexed", "ann/prefixed"])
def test_a_scoped_store_shows_the_users_part(server, ask, token):
    assert owners(ask(token, "items")) == owners(ask(token, "items", "--namespace=users.ann")) == ["ann"]
    assert "tea" in ask(token, "cat", "--namespace=users.ann.memories", "--key=/m.md").stdout
    [written] = ask(token, "writes", "--thread", server.thread).json
    assert (written["backend"], written["namespace"]) == ("store", ["users", "ann", "memories"])
    assert ask(token, "doctor").exit_code in (0, 1)


def test_a_refused_namespace_does_not_look_empty(ask):
    result = ask("ann/own", "items", "--namespace=users.bob")
    assert result.exit_code == 2
    assert "only users.ann is shown" in result.stderr
    assert "refuses access to the namespace users.bob" in result.stderr


@pytest.mark.parametrize("token", ["bob/own", "bob/store-only"])
def test_a_user_without_threads_names_the_namespace(ask, token):
    unnamed = ask(token, "items")
    assert (unnamed.exit_code, "(403)" in unnamed.stderr) == (2, True)
    assert owners(ask(token, "items", "--namespace=users.bob")) == ["bob"]
    assert ask(token, "storage", "--namespace=users.bob").json[0]["bytes"] > 0
    assert owners(ask(token, "items", "--route=/memories/=store:users.bob.memories")) == ["bob"]


@pytest.mark.parametrize("command", [("check",), ("doctor",), ("storage",), ("search", "--text=tea"), ("writes",)])
def test_the_rest_still_answers_when_no_namespace_is_known(ask, command):
    result = ask("bob/own", *command)
    assert result.exit_code in (0, 1), result.stderr
    assert "name a namespace of yours" in result.stdout + result.stderr


def test_a_thread_takes_what_the_server_says(server, ask):
    told = server.call("GET", f"/threads/{server.thread}/storage")["total_bytes"]
    result = ask("ann/all", "storage", "--thread", server.thread)
    assert sum(row["bytes"] for row in result.json if row["by"] == "kind") == told > 0
    assert "stored sizes" not in result.stderr


def test_every_summary_is_listed(server, ask):
    thread = None
    for _ in range(4):
        thread = server.run(thread=thread, graph="forgetful")
    states = server.call("POST", f"/threads/{thread}/history", {"limit": 100})
    made = sum("_summarization_event" in (task["result"] or {}) for state in states for task in state["tasks"])
    assert len(ask("ann/all", "writes", "--thread", thread).json) == made == 3
