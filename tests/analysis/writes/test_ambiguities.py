"""Records that mislead: each tempts a wrong claim, or hides a right one."""

import sqlite3
from contextlib import closing

import pytest
from deepagents.backends.utils import create_file_data
from deepagents.middleware.summarization import SummarizationMiddleware
from langchain_core.language_models import FakeListChatModel
from langgraph.types import Command

from inspector.analysis.writes.thread_summary import summarise_thread
from inspector.model.messages import Message, ToolCall
from inspector.model.threads import Checkpoint, ThreadLog
from tests.analysis.writes.test_placing import ALICE, BOB, GIVEN, TEXT, anonymously, landings, strip_times
from tests.support.agents import ROUTES, Agent, Context, _backend, delete, edit, task, write


def run_without_rows(storage, *steps):
    """An exit run that ends in a snapshot keeps no write rows for its files."""
    filler = [write("/filler/count.md", str(number)) for number in range(50)]
    Agent(storage, ROUTES | {"/memories/cache/": "state"}).run(*filler, *steps, durability="exit")
    with closing(sqlite3.connect(storage.checkpoints_source)) as database:
        assert not database.execute("SELECT count(*) FROM writes WHERE channel = 'files'").fetchone()[0]


def test_one_thread_that_two_users_took_turns_in(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage)
    for user in ("alice", "bob"):
        gone = write(f"/memories/{user}.md", "x"), delete(f"/memories/{user}.md")
        anonymously(agent, write("/memories/prefs.md", f"For {user}.\n"), *gone, thread="t", user=user)
    for routes in ((), GIVEN):
        assert [it.namespace for it in writes_of(sqlite_storage.sources, *routes)] == [ALICE] * 3 + [BOB] * 3


@pytest.mark.parametrize("label", ["{thread_id}", "t-{thread_id}"])
def test_a_namespace_made_from_a_threads_id_stays_in_that_thread(sqlite_storage, writes_of, label):
    agent = Agent(sqlite_storage, {"/": "state", "/tmp/": "store:threads." + label.format(thread_id="one")})
    agent.run(write("/tmp/a.md", TEXT), thread="one")
    agent = Agent(sqlite_storage, {"/": "state", "/tmp/": "store:threads." + label.format(thread_id="two")})
    agent.run(write("/tmp/a.md", "Gone soon.\n"), delete("/tmp/a.md"), thread="two")
    assert landings(writes_of(sqlite_storage.sources, thread_id="two")) == [("store", None)] * 2


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("pattern", ["users.{user_id}.memories", "mem.user-{user_id}", "{user_id}.files"])
def test_a_template_in_the_namespace_of_a_user_with_no_thread(sqlite_storage, writes_of, pattern, dated):
    alice, bob = (tuple(pattern.format(user_id=user).split(".")) for user in ("alice", "bob"))
    sqlite_storage.store.put(bob, "/prefs.md", dict(create_file_data(TEXT)) if dated else {"content": TEXT})
    sqlite_storage.store.put(alice, "/other.md", {"content": "Other.\n"})
    routes = {"/": "state", "/memories/": f"store:{pattern}"}
    Agent(sqlite_storage, routes).run(write("/memories/prefs.md", TEXT), durability="exit")
    assert landings(writes_of(sqlite_storage.sources)) == [("store", alice)]
    sqlite_storage.store.delete(alice, "/prefs.md")
    assert landings(writes_of(sqlite_storage.sources)) == [(None, None)]
    assert landings(writes_of(sqlite_storage.sources, f"/memories/=store:{pattern}")) == [("store", alice)]


def test_an_item_made_during_the_call_overrules_the_metadata(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage)
    for user in ("alice", "bob"):
        gone = write("/memories/b.md", "b"), delete("/memories/b.md")
        agent.model.teach(user, [write("/memories/prefs.md", TEXT), *gone])
        config = {"configurable": {"thread_id": user}, "metadata": {"user_id": "alice"}}
        agent.graph.invoke({"messages": [("user", user)]}, config, context=Context(user))
    for routes in ((), GIVEN):
        assert [it.namespace for it in writes_of(sqlite_storage.sources, *routes)] == [ALICE] * 3 + [BOB] * 3


def test_metadata_of_a_release_that_repeats_the_first_runs_user_is_not_followed(sqlite_storage, writes_of):
    """The metadata is made that which deepagents 0.4.12 and 0.5.3 save for these runs."""
    agent = Agent(sqlite_storage)
    agent.run(write("/memories/a.md", TEXT), write("/memories/b.md", "b"), delete("/memories/b.md"), thread="alice")
    agent.run(edit("/memories/a.md", "a", "b"), write("/memories/c.md", "c"), thread="bob", user_id="bob")
    sqlite_storage.store.delete(BOB, "/c.md")
    with closing(sqlite3.connect(sqlite_storage.checkpoints_source)) as database, database:
        without_counters = "json_remove(CAST(metadata AS text), '$.counters_since_delta_snapshot')"
        database.execute(f"UPDATE checkpoints SET metadata = json_set({without_counters}, '$.user_id', 'alice')")
    found = writes_of(sqlite_storage.sources, *GIVEN)
    assert landings(found) == [("store", ALICE)] * 3 + [("store", None)] * 2
    assert "stale_user" in [reason.code for reason in found[-1].reasons]


def test_a_short_edit_by_an_unknown_user_is_placed_by_its_time_alone(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage)
    for user in ("alice", "bob"):
        anonymously(agent, write("/memories/a.md", "first\n"), thread=user, user=user)
        anonymously(agent, edit("/memories/a.md", "first", "new"), thread=f"{user} again", user=user)
    assert [it.namespace for it in writes_of(sqlite_storage.sources)] == [ALICE, ALICE, BOB, BOB]
    strip_times(sqlite_storage)
    assert [it.namespace for it in writes_of(sqlite_storage.sources)] == [None] * 4


@pytest.mark.parametrize("shown", [True, False])
def test_deleting_the_folder_that_a_route_begins_at(sqlite_storage, writes_of, shown):
    agent = Agent(sqlite_storage, {"/": "store:files", "/team/": "store:team", "/scratch/": "state"})
    agent.run(write("/a.md", TEXT), write("/scratch/b.md", "b"), write("/team/c.md", "c"))
    agent.run(delete("/scratch"), delete("/team"), *[write("/team/d.md", "For the team.\n")] * shown)
    agent.run(write("/e.md", "e"), delete("/e.md"))
    found = {it.path: (it.namespace, it.key) for it in writes_of(sqlite_storage.sources) if it.tool == "delete"}
    team = (("team",), "/") if shown else (None, None)
    assert found == {"/scratch": (None, None), "/team": team, "/e.md": (("files",), "/e.md")}


@pytest.mark.parametrize("durability", ["sync", "exit"])
def test_a_reviewers_edit_and_refusal(sqlite_storage, writes_of, durability):
    agent = Agent(sqlite_storage, interrupt_on={"write_file": True})
    agent.run(write("/workspace/a.md", "a"), write("/b.md", "b"), durability=durability)
    action = {"name": "write_file", "args": {"file_path": "/审阅.md", "content": "One.\n\nTwo.\n"}}
    for decision in ({"type": "edit", "edited_action": action}, {"type": "reject", "message": "Not there."}):
        agent.invoke(Command(resume={"decisions": [decision]}), durability=durability)
    edited, refused = writes_of(sqlite_storage.sources)
    assert (edited.arguments, edited.proposed_path, edited.backend) == (action["args"], "/workspace/a.md", "state")
    assert (edited.outcome, refused.outcome) == ("ok", "refused")


def test_an_older_review_that_left_only_whole_conversations():
    """As deepagents 0.2 to 0.5 save it with `durability="exit"`: the edit is in the message, stored again."""

    def asking(path):
        calls = (
            ToolCall(id=name, name="write_file", args={"file_path": it}) for name, it in (("1", path), ("2", "/b"))
        )
        return Message(role="ai", text="", id="m", tool_calls=tuple(calls))

    results = (
        Message(role="tool", text="Not there.", tool_call_id="2", status="error"),
        Message(role="tool", text="Updated file /new", tool_call_id="1", status="success"),
    )
    checkpoints = (
        Checkpoint("a", None, messages=(asking("/a"),)),
        Checkpoint("b", "a", messages=(asking("/new"), *results)),
    )
    acts = summarise_thread(ThreadLog("t", "b", checkpoints)).operations
    assert [(it.write.path, it.write.outcome) for it in acts] == [("/new", "ok"), ("/b", "refused")]


def test_calls_without_write_rows(sqlite_storage, writes_of):
    run_without_rows(
        sqlite_storage,
        write("/twin.md", TEXT),
        write("/memories/cache/c.md", "Cached.\n"),
        write("/memories/twin.md", TEXT),
        write("/drafts/plan.md", "Plan.\n"),
        task(write("/drafts/plan.md", "Better plan.\n"), write("/lone.md", "The subagent's.\n")),
        write("/memories/lone.md", "The subagent's.\n"),
    )

    def places(*routes):
        return {it.path: it.backend for it in writes_of(sqlite_storage.sources, *routes) if it.tool}

    in_state = dict.fromkeys(["/filler/count.md", "/twin.md", "/memories/cache/c.md", "/drafts/plan.md"], "state")
    assert places(*GIVEN, "/memories/cache/=state") == in_state | {
        "/memories/twin.md": "store",
        "/memories/lone.md": "store",
    }
    assert places() == in_state | {"/memories/twin.md": None, "/memories/lone.md": None}


@pytest.mark.parametrize("durability", ["sync", "exit"])
@pytest.mark.parametrize("target", ["state", "store:history", "disk"])
def test_summaries_are_listed_wherever_they_went(sqlite_storage, writes_of, target, durability):
    backend = _backend(target, sqlite_storage.workspace)
    model = FakeListChatModel(responses=["So far."])
    summariser = SummarizationMiddleware(model, backend=backend, trigger=("messages", 4), keep=("messages", 2))
    agent = Agent(sqlite_storage, middleware=[summariser])
    agent.model.teach("Go", [])
    agent.invoke(
        {"messages": [("user", "a"), ("ai", "b"), ("user", "c"), ("ai", "d"), ("user", "Go")]}, durability=durability
    )
    (found,) = writes_of(sqlite_storage.sources)
    assert (found.origin, found.tool_call_id, found.backend) == ("summary", None, target.partition(":")[0])
    assert found.address.path.startswith("/conversation_history/")
