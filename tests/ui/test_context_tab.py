"""The Context tab, and a record's readers in History."""

import json

from deepagents.middleware import SummarizationMiddleware

from inspector.model.address import StoreAddress
from inspector.model.subjects import Comparison, Entry, Moment
from inspector.ui.context.token_bar import TokenBar
from tests.context.test_as_sent import calls_of
from tests.context.test_recalls import FACTS, TEA, facts_of, with_keys
from tests.context.watched import COUNTED, WatchedModel, add_skill, backend_of, deep_agent, remember, turn
from tests.support.agents import Call, write
from tests.ui.test_run import open_panel, run

PARTS = "Parts of the context"


def test_the_tab_follows_the_step_and_leads_to_each_entry(window, sqlite_storage):
    storage, model = sqlite_storage, WatchedModel(counts=True)
    remember(storage, "Likes <b>tea</b>")
    add_skill(storage, "proofread")
    storage.store.put(facts_of("alice"), TEA, {"text": FACTS[TEA]})
    summaries = SummarizationMiddleware(
        model, backend=backend_of(storage), trigger=("messages", 5), keep=("messages", 2)
    )
    loading = {"memory": ["/memories/AGENTS.md"], "skills": ["/workspace/skills/"]}
    agent = deep_agent(storage, model, tools=[with_keys], middleware=[summaries], **loading)
    turn(agent, model, "First words", write("/a.md", "a"), Call("with_keys", {}))
    remember(storage, "Likes coffee")
    add_skill(storage, "proofread", "Anew.")
    window.open(*storage.sources)
    window.shell.go(Moment("t"))
    window.press("Alt+6")

    assert [row.partition(" · ≈")[0] for row in window.rows(PARTS)[:3]] == [
        "Skill · proofread · changed?",
        "Memory file · /memories/AGENTS.md · changed?",
        "Summary",
    ]
    assert "as the next call would start" in window.text() and "No database records the system prompt" in window.text()
    window.pick(PARTS, "/memories/AGENTS.md")
    subject = window.state.subject.value
    assert (subject.before.version.data, subject.after.key) == (b"Likes <b>tea</b>", "/AGENTS.md")
    window.pick(PARTS, "proofread")
    subject = window.state.subject.value
    assert isinstance(subject, Comparison) and b"Anew." in subject.after.version.data
    window.pick(PARTS, "Saved to /conversation_history/")
    assert window.state.subject.value.side.place == "state"
    window.pick(PARTS, "In place of 3 messages")
    window.pick(PARTS, "Replaced · First words")
    assert window.state.subject.value.side.version.data == b"First words"
    window.pick(PARTS, f"Recalled · {FACTS[TEA]}")
    assert window.state.subject.value == Entry(StoreAddress(facts_of("alice"), TEA))

    window.state.moment.set(Moment("t", calls_of(storage)["reply-0"]))
    window.settle()
    assert len(window.rows(PARTS)) == 3 and f"{COUNTED:,} tokens, as the provider counted" in window.text()
    shares = window.find("Tokens by part", TokenBar).shares
    assert [it.name for it in shares] == ["Not recorded", "Skills", "Memory files", "Messages"]
    assert sum(it.tokens for it in shares) == COUNTED

    window.shell.go(subject=Entry(StoreAddress(facts_of("alice"), TEA)))
    window.press("Alt+5")
    assert window.rows("Readers") == ["First words · recalled by with_keys"]
    assert "Reads inside a node leave no trace" in window.text()


def test_a_sandbox_run_shows_its_exact_requests(window, sqlite_storage):
    session, _ = open_panel(window, sqlite_storage)
    run(window, session)
    window.press("Alt+6")
    last = window.rows(PARTS)
    assert last[0].startswith("Tools · ≈") and "No database records" not in window.text()
    window.click("The request before")
    assert window.rows(PARTS) == last[: len(window.rows(PARTS))] != last

    window.state.call_id.set(window.state.run_writes.value[0].tool_call_id)
    window.settle()
    assert "Exact request 1 of" in window.text()
    window.click("Open the whole request as JSON")
    request = json.loads(window.state.subject.value.side.version.data)
    assert request["messages"][-1]["type"] == "human"
    assert "write_file" in [tool["function"]["name"] for tool in request["tools"]]
