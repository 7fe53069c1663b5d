"""What the model was given at a step, from the thread's own rows alone."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from inspector.analysis.context.skills import SKILLS_CHANNEL, loaded_skills
from inspector.analysis.conversation import masked_messages
from inspector.analysis.steps import agent_of
from inspector.analysis.writes.overflow import eviction_path
from inspector.analysis.writes.tree import CheckpointTree, is_input, step_saved_at_exit
from inspector.formats.messages import as_list, read_input_tokens, read_maker, read_message
from inspector.model.context import ContextNote, ContextPart, ModelContext, estimate_tokens
from inspector.model.messages import Message
from inspector.model.threads import (
    MEMORY_CHANNEL,
    ROOT,
    SUMMARY_CHANNEL,
    Checkpoint,
    State,
    ThreadLog,
    is_library_node,
    is_within_tool,
    summary_cutoff,
    summary_path,
)
from inspector.sources.protocols import Checkpoints

_MODEL_NODES = ("model", "model_request")
_SUMMARY_OPENINGS = ("Here is a summary of the conversation to date:", "You are in the middle of a conversation that")
_SAVED_TO = re.compile(r"has been saved to (/\S+) should")
_TOKENS_PER_MESSAGE = 4
# The library's defaults.
_PREVIEW_LINES, _PREVIEW_WIDTH = 5, 1_000
_UNCUT_MESSAGES, _UNCUT_ARGUMENT = 20, 2_000


class StepContext(NamedTuple):
    """`messages` has the message behind each part that is one, by the part's number, with no secret masked."""

    context: ModelContext
    checkpoint: Checkpoint
    messages: Mapping[int, Message]


def context_at(checkpoints: Checkpoints, thread_id: str, at: str | None, *, reveal: bool) -> StepContext:
    """Unless `reveal`, secret arguments and what was read from a `.env` file are masked."""
    log = checkpoints.log(thread_id)
    tree = CheckpointTree(log)
    asked = log.checkpoint(at or log.head)
    checkpoint = agent_step(tree, asked, is_now=at is None)
    # A call summarises and evicts before it asks the model, and saves that along with the reply.
    answered = tree.after(checkpoint) if _calls_model(tree, checkpoint) else None
    is_now = at is None and checkpoint is asked and not answered
    state = checkpoints.state(thread_id, None if is_now else (answered or checkpoint).checkpoint_id)
    stored = as_list(state.values.get("messages"))
    replies = [number for number, it in enumerate(state.messages) if it.role == "ai"]
    sent = bool(answered and replies)
    end = replies[-1] if sent else len(stored)
    if sent and end:
        state = replace(state, messages=_with_evicted_input(state.messages, end))

    event = state.values.get(SUMMARY_CHANNEL)
    summary = event.get("summary_message") if isinstance(event, dict) else None
    start = min(summary_cutoff(event), end) if summary else 0
    parts = list(_loaded_parts(log, state.values))
    if summary:
        parts.append(_summary_part(read_message(summary), summary_path(event)))
    first = len(parts) - start
    shown = message_parts(state.messages[:end], reveal=reveal)
    replaced = shown[:start]
    for number in range(start, end):
        message = state.messages[number]
        if _is_summary(stored[number], message):
            parts.append(_summary_part(message, found[1] if (found := _SAVED_TO.search(message.text[:500])) else None))
            replaced = replaced or message_parts(_removed_for(checkpoints, log, state, message), reveal=reveal)
        else:
            parts.append(shown[number])

    counted = next(((it, tokens) for it in reversed(replies) if (tokens := read_input_tokens(stored[it]))), None)
    recorded = counted[1] if counted and sent and counted[0] == end else None
    other = None
    if counted and (recorded or not _summarised_since(event, counted[0], parts)):
        other = max(counted[1] - sum(part.tokens for part in parts[: first + counted[0]]), 0)
    context = ModelContext(
        thread_id,
        checkpoint.checkpoint_id,
        tuple(parts),
        sent,
        agent_of(log, checkpoint),
        tuple(replaced),
        recorded,
        other,
        notes=tuple(_notes(tree.agents[checkpoint.ns], state.values, state.messages[start:end])),
        problems=state.problems,
    )
    return StepContext(context, checkpoint, {first + number: state.messages[number] for number in range(start, end)})


def agent_step(tree: CheckpointTree, asked: Checkpoint, *, is_now: bool) -> Checkpoint:
    """The checkpoint itself or, in a graph that has an agent as its node, that agent's nearest step."""
    if not tree.log.has_agent_nodes:
        return asked
    inner = [ns for ns in tree.agents if ns != ROOT and not is_within_tool(ns)]
    wrappers = {ROOT} | {ns.rpartition("|")[0] for ns in inner}
    if asked.ns not in wrappers or any(map(_has_model_node, tree.agents[asked.ns])):
        return asked
    before = {it.checkpoint_id for it in tree.log.ancestry((tree.in_main_agent(asked) or asked).checkpoint_id)}
    agents = {ns for ns in inner if ns not in wrappers and _is_agent(tree.agents[ns])}
    steps = [(it, tree.in_main_agent(it)) for it in tree.log.checkpoints if it.ns in agents]
    first_call = next((it for it, main in steps if main is asked and _calls_model(tree, it)), None)
    last = next((it for it, main in reversed(steps) if main and main.checkpoint_id in before), asked)
    return last if is_now else first_call or last


def message_parts(messages: Sequence[Message], *, reveal: bool) -> list[ContextPart]:
    tools = {call.id: call.name for message in messages for call in message.tool_calls}
    parts = []
    for message, shown in zip(messages, messages if reveal else masked_messages(messages), strict=True):
        name = message.name or tools.get(message.tool_call_id) if message.role == "tool" else None
        text = _as_sent(message)
        call_id = message.tool_call_id or next((call.id for call in message.tool_calls), None)
        parts.append(
            ContextPart(
                "message",
                name or message.role,
                text if shown == message else _as_sent(shown),
                estimate_tokens(text) + _TOKENS_PER_MESSAGE,
                message.role,
                call_id,
                eviction_path(message),
            )
        )
    return parts


def _as_sent(message: Message) -> str:
    """The state keeps a person's evicted message whole, but the model gets only its two ends."""
    text = message.text
    if message.evicted_to:
        lines = text.splitlines()
        if len(lines) > 2 * _PREVIEW_LINES:
            lines[_PREVIEW_LINES:-_PREVIEW_LINES] = ["…"]
        text = "\n".join(line[:_PREVIEW_WIDTH] for line in lines)
    calls = (f"{it.name}({json.dumps(it.args, ensure_ascii=False, default=str)})" for it in message.tool_calls)
    return "\n".join(filter(None, (text, *calls)))


def _loaded_parts(log: ThreadLog, values: Mapping[str, Any]) -> Iterator[ContextPart]:
    """In the order of the system prompt."""
    for path, skill in loaded_skills(values.get(SKILLS_CHANNEL)).items():
        yield ContextPart("skill", path, skill.description, estimate_tokens(skill.description), title=skill.name)
    memory = values.get(MEMORY_CHANNEL)
    # Comments are left out since deepagents 0.6.3. Delta channels, new in 0.6.0, are the nearest sign of that.
    hides_comments = any(it.uses_deltas for it in log.checkpoints)
    for path, loaded in memory.items() if isinstance(memory, dict) else ():
        if isinstance(loaded, str):
            text = _without_comments(loaded).rstrip() if hides_comments else loaded
            yield ContextPart("memory", str(path), text, estimate_tokens(text), loaded=loaded)


def _without_comments(text: str) -> str:
    """Openings after the last end are kept out of the search, where each would read on to the end of the text."""
    head, end, tail = text.rpartition("-->")
    return re.sub(r"<!--.*?-->", "", head + end, flags=re.DOTALL) + tail


def _with_evicted_input(messages: tuple[Message, ...], reply: int) -> tuple[Message, ...]:
    """The call that evicts an input with no id sends the evicted copy in its place, but saves it after the reply."""
    given = messages[reply - 1]
    copies = (it for it in messages[reply:] if it.evicted_to and it.text == given.text and given.id is None)
    return (*messages[: reply - 1], next(copies, given), *messages[reply:])


def _summary_part(message: Message, saved_to: str | None) -> ContextPart:
    tokens = estimate_tokens(message.text) + _TOKENS_PER_MESSAGE
    return ContextPart("summary", "summary", message.text, tokens, message.role, saved_to=saved_to)


def _is_summary(stored: object, message: Message) -> bool:
    """LangChain's own middleware, and deepagents before 0.4, put the summary in the place of the old messages."""
    return message.role == "human" and (
        read_maker(stored) == "summarization" or message.text.startswith(_SUMMARY_OPENINGS)
    )


def _removed_for(checkpoints: Checkpoints, log: ThreadLog, state: State, summary: Message) -> list[Message]:
    for checkpoint in reversed(log.ancestry(state.checkpoint_id)):
        for task in checkpoint.tasks:
            if {it.role for it in task.messages} >= {"remove"} and any(it.text == summary.text for it in task.messages):
                kept = {it.id for it in task.messages if it.role != "remove"}
                before = checkpoints.state(log.thread_id, checkpoint.checkpoint_id).messages
                if any(it.text == summary.text for it in before):
                    continue  # A later step wrote the whole conversation again.
                return [it for it in before if it.id not in kept]
    return []


def _summarised_since(event: object, reply: int, parts: Sequence[ContextPart]) -> bool:
    """Whether the request behind that reply may have had other messages than those before it now."""
    made_at = event.get("created_at_index") if isinstance(event, dict) else None
    return any(part.kind == "summary" for part in parts) and not (isinstance(made_at, int) and made_at <= reply)


def _calls_model(tree: CheckpointTree, checkpoint: Checkpoint) -> bool:
    return any(
        sum(message.role == "ai" for message in task.messages) == 1
        and not is_library_node(task.node or "")
        and not (is_input(checkpoint, task) or tree.is_update(checkpoint, task))
        and step_saved_at_exit(task) is None
        for task in checkpoint.tasks
    )


def _has_model_node(checkpoint: Checkpoint) -> bool:
    return any(task.node in _MODEL_NODES for task in checkpoint.tasks)


def _is_agent(checkpoints: Sequence[Checkpoint]) -> bool:
    return any("ls_integration" in it.metadata or _has_model_node(it) for it in checkpoints)


def _notes(own: Sequence[Checkpoint], values: Mapping[str, Any], messages: Sequence[Message]) -> Iterator[ContextNote]:
    if values.get(MEMORY_CHANNEL) == {}:
        yield "no memory found"
    if values.get(SKILLS_CHANNEL) == []:
        yield "no skill found"
    if values.get("skills_load_errors"):
        yield "skill errors"
    if not _is_agent(own):
        yield "own node"
    old = (call for it in messages[:-_UNCUT_MESSAGES] for call in it.tool_calls)
    written = (text for call in old if call.name in ("write_file", "edit_file") for text in call.args.values())
    if any(isinstance(text, str) and len(text) > _UNCUT_ARGUMENT for text in written):
        yield "arguments cut"
