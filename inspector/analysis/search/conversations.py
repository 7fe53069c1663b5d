"""Searching one thread's messages, tool calls, tool results and loaded memory."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from inspector.analysis.conversation import StoredMessage, distinct_messages, loaded_memories, reads_env_file
from inspector.analysis.search.lines import LineFinder
from inspector.analysis.steps import agent_of
from inspector.model.address import StateAddress
from inspector.model.language import tr
from inspector.model.phrases import listed
from inspector.model.progress import track
from inspector.model.search import Match, MessageKey
from inspector.model.subjects import Given
from inspector.model.threads import ROOT, Checkpoint, ThreadLog, callers_of, is_within_tool
from inspector.model.writes import Version
from inspector.sources.protocols import Checkpoints


def in_conversation(
    finder: LineFinder, checkpoints: Checkpoints, log: ThreadLog, memory_at_head: Mapping[str, str]
) -> Iterator[Match]:
    main_line = {it.checkpoint_id for it in log.ancestry(log.head)}

    def match(what: str, path: str, checkpoint: Checkpoint) -> Match:
        agent = agent_of(log, checkpoint)
        whose = "" if agent is None else tr("subagent {0}").format(agent) if agent else tr("a subagent")
        caller = checkpoint.checkpoint_id if checkpoint.ns == ROOT else callers_of(checkpoint.metadata).get(ROOT)
        branch = tr("another branch") if caller in log.by_id and caller not in main_line else ""
        address = StateAddress(log.thread_id, path, checkpoint.checkpoint_id)
        note = tr(", ").join(filter(None, [what, whose, branch]))
        return Match(address, path or None, (), note=note, thread_id=log.thread_id, in_conversation=True)

    for path, text, checkpoint in loaded_memories(checkpoints, log, memory_at_head):
        data = text.encode(errors="replace")
        lines, more = finder.in_file(path, data)
        if lines:
            copy = Given(None, path, Version(data), tr("as the thread loaded it"))
            yield replace(match(tr("loaded memory"), path, checkpoint), lines=tuple(lines), more=more, rebuilt=copy)
    for stored in track(distinct_messages(log)):
        message = stored.message
        lines, more = finder.in_message(message, is_secret=bool(stored.answers and reads_env_file(stored.answers)))
        if lines:
            found = match(_kind(stored), "", stored.checkpoint)
            yield replace(found, lines=tuple(lines), more=more, message=MessageKey.of(message))


def _kind(stored: StoredMessage) -> str:
    message = stored.message
    if message.role == "tool":
        name = stored.answers.name if stored.answers else message.name
        return tr("result of {0}").format(name) if name else tr("tool result")
    if message.role == "human" and is_within_tool(stored.checkpoint.ns):
        return tr("prompt")
    if message.tool_calls:
        return tr("call to {0}").format(listed(list(dict.fromkeys(call.name for call in message.tool_calls))))
    return {"human": tr("user's message"), "ai": tr("agent's reply")}.get(message.role, tr("system message"))
