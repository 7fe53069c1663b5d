"""A conversation or a write as Markdown, to paste into a bug report.

Secrets are always masked. Stored text stands only in code spans and code blocks, so it never becomes markup.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from inspector.analysis.conversation import masked_messages
from inspector.analysis.phrases import tell_where, when
from inspector.analysis.search.lines import json_lines
from inspector.analysis.secrets.masking import mask_text
from inspector.model.language import tr
from inspector.model.messages import Message, reports_failure
from inspector.model.progress import track
from inspector.model.secrets import MASK, is_env_file, mask_values
from inspector.model.text import printable
from inspector.model.threads import State
from inspector.model.writes import Write


def conversation_markdown(thread_id: str, agent: str | None, state: State) -> str:
    """`agent` is None for the main agent."""
    facts = {tr("Thread"): thread_id, tr("Checkpoint"): state.checkpoint_id, tr("Subagent"): agent}
    parts = ["## " + tr("Conversation"), _facts(facts)]
    incomplete, called = tr("Incomplete"), tr("Call")
    parts += (f"**{incomplete}:** {_code(problem.message)}" for problem in state.problems)
    for number, message in enumerate(track(masked_messages(state.messages)), 1):
        parts.append(f"### {number}. {_speaker(message)}")
        if message.text:
            parts.append(_block(message.text))
        for call in message.tool_calls:
            parts += [f"**{called}** {_code(call.name)} {_code(call.id or '')}".rstrip(), *_arguments(call.args)]
    return "\n\n".join(parts) + "\n"


def write_markdown(write: Write) -> str:
    facts = {
        tr("Thread"): write.thread_id,
        tr("Checkpoint"): write.checkpoint_id,
        tr("Step"): write.step,
        tr("Time"): write.at and when(write.at),
        tr("Subagent"): write.subagent,
        tr("Call"): " ".join(filter(None, [write.tool or write.origin, write.tool_call_id])),
        tr("Path"): write.path,
        tr("Outcome"): write.outcome,
        tr("Route"): write.route and write.route.prefix,
        tr("Place"): write.backend,
        tr("Entry"): write.address and tell_where(write.address),
        tr("Evidence"): write.evidence,
        tr("Lost"): write.lost and write.lost.message,
    }
    kinds = {"supports": tr("Supports"), "doubt": tr("Doubt"), "note": tr("Note")}
    # A failed edit's result repeats the file's text.
    result = MASK if write.outcome == "error" and is_env_file(write.path or "") else write.result
    sections: dict[str, Sequence[str]] = {
        tr("Evidence"): [f"- {kinds[it.kind]}: {_code(it.title)} {_code(it.detail)}".rstrip() for it in write.reasons],
        tr("Places that fit"): [f"- {_code(tell_where(address))}" for address in write.candidates],
        tr("Arguments"): list(_arguments(mask_values(write.arguments))),
        tr("Result"): [_block(result)] if result else [],
    }
    parts = ["## " + tr("Write"), _facts(facts)]
    parts += (part for title, body in sections.items() if body for part in (f"### {title}", *body))
    return "\n\n".join(parts) + "\n"


def _speaker(message: Message) -> str:
    if message.role == "tool":
        outcome = tr("Failed") if reports_failure(message.status, message.text) else tr("Result")
        return " ".join(filter(None, [outcome, _code(message.name or ""), _code(message.tool_call_id or "")]))
    return {"human": tr("User"), "ai": tr("Agent"), "system": tr("System")}.get(message.role) or _code(message.role)


def _facts(facts: Mapping[str, object]) -> str:
    return "\n".join(f"- {name}: {_code(str(value))}" for name, value in facts.items() if value not in (None, ""))


def _arguments(arguments: Mapping[str, Any]) -> Iterator[str]:
    for name, value in arguments.items():
        text = value if isinstance(value, str) else "\n".join(json_lines(value))
        is_short = len(text) <= 80 and "\n" not in text
        yield f"{_code(str(name))}: {_code(text)}" if is_short else f"{_code(str(name))}:\n\n{_block(text)}"


def _code(text: str) -> str:
    text = " ".join(_safe(text).splitlines())
    # Three backticks at the start of a line would open a block, but not where more follow on that line.
    ticks, pad = _backticks(text, 1), " " * ("`" in text)
    return f"{ticks}{pad}{text}{pad}{ticks}" if text.strip() else ""


def _block(text: str) -> str:
    text = _safe(text).removesuffix("\n")
    fence = _backticks(text, 3)
    return f"{fence}text\n{text}\n{fence}"


def _backticks(text: str, fewest: int) -> str:
    """More than any run of them in the text, which therefore can't end its span or block."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def _safe(text: str) -> str:
    return printable(mask_text(text, "").replace("\r\n", "\n"))
