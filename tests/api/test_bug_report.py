"""A conversation and a write, as Markdown."""

import random

from markdown_it import MarkdownIt

from inspector.analysis import bug_report
from inspector.api.bug_report import conversation_markdown, write_markdown
from inspector.api.writes import thread_writes
from inspector.model.connection import Connection
from inspector.model.messages import Message, ToolCall
from inspector.model.subjects import Moment
from inspector.model.threads import State
from inspector.model.writes import Write
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, edit, read, write

MADE_UP_KEY = "sk-ant-" + "made0up1" * 4
PIECES = [
    "`",
    "```",
    "~~~",
    "\n",
    "\n\n",
    "\r",
    " ",
    "    ",
    "# ",
    "<img src=x>",
    "![a](b)",
    "*",
    "\\",
    "\x1b[2J",
    "\u2028",
]


def test_reports_tell_what_happened_without_secrets(sqlite_storage):
    steps = [write("/memories/a.md", f"Likes tea\n{MADE_UP_KEY}"), write("/workspace/.env", "A=plainword")]
    steps += [read("/workspace/.env"), edit("/workspace/.env", "B=plainword", "C=plainword")]
    Agent(sqlite_storage).run(*steps, prompt=f"Use {MADE_UP_KEY}")
    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:
        chat = conversation_markdown(sources, Moment("t"))
        writes = thread_writes(sources, "t").writes
        reports = [write_markdown(sources, it) for it in writes]
    assert "### 1. User" in chat and "### 10. Agent" in chat and "Likes tea" in chat
    assert "- Entry: `Key /a.md in namespace users.alice.memories`" in reports[0]
    assert writes[0].reasons and all(reason.title in reports[0] for reason in writes[0].reasons)
    assert not [text for text in (chat, *reports) if "plainword" in text or "made0up1" in text]


def test_stored_text_never_becomes_markup():
    chance = random.Random(16)

    def text():
        return "".join(chance.choices([*PIECES, "STORED"], k=chance.randint(1, 12))) + chance.choice(["", "STORED"])

    for _ in range(300):
        call = ToolCall(text(), text(), {text(): text(), "nested": [text()]})
        messages = Message(text(), text(), tool_calls=(call,)), Message("tool", text(), None, text(), (), text())
        chat = bug_report.conversation_markdown(text(), text(), State(text(), {}, messages))
        written = Write(text(), text(), text(), text(), "ok", None, "unknown", arguments=call.args, result=text())
        for report in (chat, bug_report.write_markdown(written)):
            blocks = MarkdownIt().parse(report)
            tokens = [*blocks, *(child for block in blocks for child in block.children or ())]
            assert not {it.type for it in tokens} & {"html_block", "html_inline", "image", "link_open", "em_open"}, (
                report
            )
            assert not [it for it in tokens if it.type == "text" and "STORED" in it.content], report
            assert "\x1b" not in report
