"""The context shown for an old thread, beside what its scripted model was really sent."""

import json
import re

import pytest
from deepagents.middleware import SummarizationMiddleware
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware as RemovingSummarization
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph

import inspector
from inspector.model.secrets import MASK
from tests.context.watched import COUNTED, WatchedModel, add_file, add_skill, backend_of, deep_agent, remember, turn
from tests.support.agents import Call, Context, config, read, task, write

LOADING = {"memory": ["/memories/AGENTS.md", "/workspace/AGENTS.md", "/missing.md"], "skills": ["/workspace/skills/"]}


@tool
def dump() -> str:
    """Returns a lot."""
    return "a line of output\n" * 6_000


def furnish(storage):
    remember(storage, "Likes tea.<!-- a note\nto self -->\n喜欢茶\n\n")
    add_file(storage, "AGENTS.md", "Answer in English.")
    add_skill(storage, "proofread")
    add_skill(storage, "translate")


def calls_of(storage, thread="t"):
    """By reply, the checkpoint of any agent from which the model was called, as the library reads it."""
    return {
        message.id: saved.checkpoint["id"]
        for saved in list(storage.saver.list({"configurable": {"thread_id": thread}}))[::-1]
        for _, channel, value in saved.pending_writes
        if channel == "messages"
        and isinstance(value, list)
        and [it.type for it in value if hasattr(it, "type")] == ["ai"]
        for message in value
    }


def assert_as_sent(context, request):
    system = request[0].text if request[0].type == "system" else ""
    messages = request[bool(system) :]
    memories = "\n\n".join(f"{it.name}\n\n{it.text}" for it in context.parts if it.kind == "memory")
    assert re.findall(r"<agent_memory>\n(.*?)\n\n</agent_memory>", system, re.DOTALL) == [memories] * bool(memories)
    skills = re.findall(r"- \*\*(.*)\*\*: (.*)\n  -> Read `(.*)`", system)
    assert skills == [(it.title, it.text, it.name) for it in context.parts if it.kind == "skill"]
    parts = [it for it in context.parts if it.kind in ("summary", "message")]
    assert context.sent and [it.role for it in parts] == [it.type for it in messages]
    for part, message in zip(parts, messages, strict=True):
        assert (part.kind == "summary") == (message.additional_kwargs.get("lc_source") == "summarization")
        if part.saved_to:
            assert part.saved_to in message.text
        if message.additional_kwargs.get("lc_evicted_to"):
            assert [it for it in part.text.split("\n") if it != "…"] == re.findall(r"(?m)^ *\d+  (.*)", message.text)
        else:
            calls = [f"{it['name']}({json.dumps(it['args'])})" for it in getattr(message, "tool_calls", ())]
            assert part.text == "\n".join(filter(None, [message.text, *calls]))


def check_every_call(memory, storage, model):
    calls = calls_of(storage)
    assert calls.keys() == model.requests.keys()
    contexts = [memory.context("t", at=calls[reply], reveal=True) for reply in model.requests]
    for context, request in zip(contexts, model.requests.values(), strict=True):
        assert_as_sent(context, request)
    return contexts


def test_each_call_of_a_thread_with_summaries_evictions_a_subagent_and_a_fork(storage, opened):
    furnish(storage)
    model = WatchedModel(counts=True)
    summaries = SummarizationMiddleware(
        model, backend=backend_of(storage), trigger=("messages", 8), keep=("messages", 3)
    )
    agent = deep_agent(storage, model, tools=[dump], middleware=[summaries], **LOADING)
    turn(agent, model, "Hello", Call("dump", {}), read("/workspace/skills/proofread/SKILL.md"))
    first = storage.saver.get(config("t"))["id"]
    remember(storage, "Likes coffee.")
    turn(agent, model, "".join(f"line {number} {'x' * 1_500}\n" for number in range(150)), write("/a.md", "a"))
    turn(agent, model, "Delegate", task(), write("/b.md", "b"), None, write("/c.md", "c"))
    turn(agent, model, "Another way", at=first)
    add_skill(storage, "proofread", "Changed afterwards.")

    contexts = check_every_call(opened(storage), storage, model)

    assert [it.recorded_tokens for it in contexts] == [COUNTED + number for number in range(len(contexts))]
    assert {it.agent for it in contexts} == {None, "general-purpose"}
    parts = [part for it in contexts for part in it.parts]
    assert len({it.text for it in parts if it.kind == "summary"}) >= 2
    assert {it.role for it in parts if it.kind == "message" and it.saved_to} == {"human", "tool"}
    assert {it.origin.address.place for it in parts if it.saved_to} == {"state"}
    summarised = next(it for it in contexts if it.replaced)
    stored = agent.get_state(config("t", summarised.checkpoint_id)).values["messages"]
    assert summarised.replaced[0].text == "Hello"
    assert len(summarised.replaced) + sum(it.kind == "message" for it in summarised.parts) == len(stored)
    assert {part.name: part.stale for part in contexts[0].parts if part.origin} == {
        "/workspace/skills/proofread/SKILL.md": True,
        "/workspace/skills/translate/SKILL.md": False,
        "/memories/AGENTS.md": True,
        "/workspace/AGENTS.md": False,
    }


def test_an_agent_that_is_a_node_is_shown_from_the_graph_around_it(sqlite_storage, opened):
    furnish(sqlite_storage)
    model = WatchedModel()
    agent = deep_agent(sqlite_storage, model, checkpointer=None, **LOADING)
    graph = StateGraph(MessagesState, context_schema=Context).add_node("agent", agent).add_edge(START, "agent")
    graph = graph.compile(sqlite_storage.saver, store=sqlite_storage.store)
    turn(graph, model, "One", write("/a.md", "a"))
    remember(sqlite_storage, "Likes coffee.")
    turn(graph, model, "Two")
    memory = opened(sqlite_storage)

    check_every_call(memory, sqlite_storage, model)

    before_agent = [
        it.config["configurable"]["checkpoint_id"]
        for it in graph.get_state_history(config("t"))
        if it.next == ("agent",)
    ]
    for at, reply in zip(before_agent, ("reply-2", "reply-0"), strict=True):
        assert_as_sent(memory.context("t", at=at), model.requests[reply])
    now = memory.context("t")
    assert not now.sent and [it.text for it in now.parts if it.kind != "skill"][:2] == [
        "Likes coffee.",
        "Answer in English.",
    ]
    assert now.parts[-1].text == "Done."


def test_a_summary_that_removed_the_messages_shows_them(sqlite_storage, opened):
    model = WatchedModel()
    summaries = RemovingSummarization(model, trigger=("messages", 4), keep=("messages", 1))
    agent = create_agent(model, [dump], middleware=[summaries], checkpointer=sqlite_storage.saver)
    for prompt in ("One", "Two", "Three"):
        turn(agent, model, prompt)

    last = check_every_call(opened(sqlite_storage), sqlite_storage, model)[-1]

    assert [it.kind for it in last.parts] == ["summary", "message"]
    assert [it.text for it in last.replaced] == ["One", "Done.", "Two", "Done."]


@pytest.mark.parametrize("durability", ["sync", "exit"])
def test_the_head_is_what_the_next_call_starts_from(durability, sqlite_storage, opened):
    furnish(sqlite_storage)
    model = WatchedModel(counts=True)
    agent = deep_agent(sqlite_storage, model, **LOADING)
    turn(agent, model, "One", write("/a.md", "a"), durability=durability)
    context = opened(sqlite_storage).context("t")
    turn(agent, model, "Two", durability=durability)

    assert not context.sent and context.recorded_tokens is None
    assert context.tokens == COUNTED + 1 + context.parts[-1].tokens
    assert_as_sent(type(context)("t", None, context.parts, sent=True), model.requests["reply-2"][:-1])


def test_the_command_masks_secrets_and_says_what_is_missing(sqlite_storage, cli):
    token = "ghp_" + "Made0Up1" * 4 + "abcd"
    remember(sqlite_storage, f"Use {token}")
    add_file(sqlite_storage, ".env", "KEY=hunter22")
    model = WatchedModel()
    agent = deep_agent(sqlite_storage, model, memory=["/memories/AGENTS.md"], skills=["/workspace/none/"])
    turn(agent, model, "Hello \x1b[2J", read("/workspace/.env"))
    asked = "context", *sqlite_storage.sources, "--thread", "t"

    rows, shown, revealed = cli(*asked, "--json").json, cli(*asked).stdout, cli(*asked, "--json", "--reveal").json

    assert [(it["kind"], it["stale"]) for it in rows] == [("memory", False), *[("message", False)] * 4]
    assert [it["tokens"] for it in rows] == [it["tokens"] for it in revealed]
    assert rows[0]["text"] == f"Use {MASK}" and not re.search("Made0Up1|hunter22|\x1b", json.dumps(rows) + shown)
    assert token in revealed[0]["text"] and "hunter22" in revealed[3]["text"]
    assert all(it in shown for it in ("no usage was recorded", "the system prompt", "asked for skills, and found none"))
    assert "no checkpoint" in cli(*asked, "--at", "nowhere").stderr


def test_long_old_arguments_are_said_to_be_in_doubt(sqlite_storage, opened):
    model = WatchedModel()
    turn(deep_agent(sqlite_storage, model), model, "Write", *(write(f"/{it}.md", "x" * 3_000) for it in range(11)))
    memory, calls = opened(sqlite_storage), calls_of(sqlite_storage)

    was_cut = {reply: "argument truncated" in str(request) for reply, request in model.requests.items()}

    assert {reply: "arguments cut" in memory.context("t", at=at).notes for reply, at in calls.items()} == was_cut
    assert any(was_cut.values())


@pytest.mark.parametrize("case", ["v0.0", "v0.2", "v0.4", "js", "upgrade-0.6-to-0.7", "hitl"])
def test_older_releases_show_the_conversation_up_to_each_reply(case, corpus):
    with inspector.open(corpus(case).folder / "checkpoints.sqlite") as memory:
        thread = memory.threads()[-1].thread_id
        messages = memory.state(thread).messages
        contexts = [memory.context(thread, at=it.checkpoint_id) for it in memory.history(thread)]
    sent = sorted({tuple(part.role for part in it.parts) for it in contexts if it.sent}, key=len)
    roles = tuple(it.role for it in messages)
    assert sent == [roles[:number] for number, role in enumerate(roles) if role == "ai"]
