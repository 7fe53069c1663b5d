"""A thread's messages and loaded memory: each once, whichever agent or branch has it, and with secrets masked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from inspector.analysis.steps import agent_of
from inspector.analysis.writes.tree import CheckpointTree, continues
from inspector.model.messages import Message, ToolCall
from inspector.model.search import MessageKey
from inspector.model.secrets import MASK, is_env_file, mask_values
from inspector.model.subjects import Moment
from inspector.model.threads import MEMORY_CHANNEL, ROOT, TOOLS_NODE, Checkpoint, ThreadLog
from inspector.sources.protocols import Checkpoints


class StoredMessage(NamedTuple):
    """A message, the first checkpoint that shows it, and the call that it answers."""

    message: Message
    checkpoint: Checkpoint
    answers: ToolCall | None


def distinct_messages(log: ThreadLog) -> Iterator[StoredMessage]:
    """Oldest first. A message is stored again by each snapshot and enclosing graph, and may get its id only then."""
    known: set[tuple[str | None, object]] = set()
    firsts: dict[tuple[str, object], tuple[str, str | None]] = {}
    calls: dict[tuple[str, str | None], ToolCall] = {}
    for checkpoint, messages, is_snapshot in _stored(log):
        conversation = _conversation_of(checkpoint.ns)
        for message in messages:
            content = message.role, message.text, message.tool_call_id, repr(message.tool_calls)
            calls.update(((conversation, call.id), call) for call in message.tool_calls)
            if message.role == "remove" or (message.id and (message.id, content) in known):
                continue
            known.add((message.id, content))
            if first := firsts.get((conversation, content)):
                first_ns, first_id = first
                restated = is_snapshot or first_ns != checkpoint.ns or (message.id and len(messages) > 1)
                if restated and not (first_id and message.id):
                    continue
            firsts.setdefault((conversation, content), (checkpoint.ns, message.id))
            answers = calls.get((conversation, message.tool_call_id)) if message.role == "tool" else None
            yield StoredMessage(message, checkpoint, answers)


def _stored(log: ThreadLog) -> Iterator[tuple[Checkpoint, Sequence[Message], bool]]:
    """What each task wrote and each snapshot added. A task's messages go with the step after it, if there is one."""
    tree = CheckpointTree(log)
    for checkpoint in log.checkpoints:
        parent = log.by_id.get(checkpoint.parent_id or "")
        if parent and _successor(tree, parent) is checkpoint:
            yield from ((checkpoint, task.messages, False) for task in parent.tasks)
        yield checkpoint, checkpoint.messages, True
        if checkpoint.tasks and _successor(tree, checkpoint) is None:
            yield from ((checkpoint, task.messages, False) for task in checkpoint.tasks)


def _successor(tree: CheckpointTree, checkpoint: Checkpoint) -> Checkpoint | None:
    """The step that took up its tasks' writes. New input drops those of a step that never finished."""
    children = tree.children.get(checkpoint.checkpoint_id, [])
    return next(filter(continues, children), None) or next((it for it in children if it.source == "update"), None)


def _conversation_of(ns: str) -> str:
    """A graph that is a node shares its parent's conversation. One that a tool runs has its own."""
    parts = ns.split("|")
    while parts and parts[-1].partition(":")[0] != TOOLS_NODE:
        parts.pop()
    return "|".join(parts)


def loaded_memories(
    checkpoints: Checkpoints, log: ThreadLog, at_head: Mapping[str, str]
) -> Iterator[tuple[str, str, Checkpoint]]:
    """Each path and text that any agent of the thread loaded, with a checkpoint that holds it."""
    tree, head = CheckpointTree(log), log.by_id[log.head]
    loads = [it for it in log.checkpoints if any(MEMORY_CHANNEL in task.channels for task in it.tasks)]
    if at_head and len(own := [it for it in loads if it.ns == ROOT]) == 1:
        loads.remove(own[0])
    # Where no task is saved, only the agent's last state tells.
    with_tasks = {it.ns for it in log.checkpoints if it.tasks} | {ROOT}
    silent = {it.ns: it for it in log.checkpoints if it.ns not in with_tasks}
    found = dict.fromkeys(at_head.items(), head)
    for checkpoint in [*(_successor(tree, it) or it for it in loads), *silent.values()]:
        loaded = checkpoints.state(log.thread_id, checkpoint.checkpoint_id).values.get(MEMORY_CHANNEL)
        for path, text in loaded.items() if isinstance(loaded, dict) else ():
            if isinstance(text, str):
                found.setdefault((str(path), text), checkpoint)
    return ((path, text, checkpoint) for (path, text), checkpoint in found.items())


def locate_message(checkpoints: Checkpoints, first: Moment, key: MessageKey) -> tuple[Moment, int | None]:
    """The end of the conversation that a message is in, or else its own step, and the message's number there."""
    log = checkpoints.log(first.thread_id)
    tree, start = CheckpointTree(log), log.checkpoint(first.checkpoint_id or log.head)
    end = start
    while children := tree.children.get(end.checkpoint_id):
        end = children[-1]
    moments = [Moment(log.thread_id, end.checkpoint_id), first]
    on_main_line = tree.in_main_agent(start) in log.ancestry(log.head) and not _conversation_of(start.ns)
    for moment in [Moment(log.thread_id)] * on_main_line + moments:
        messages = checkpoints.state(moment.thread_id, moment.checkpoint_id).messages
        alike = [number for number, it in enumerate(messages) if MessageKey.of(it).digest == key.digest]
        same = [number for number in alike if key.id and messages[number].id == key.id]
        # Without an id, it is told from its like only at its own step, where it is the last of them.
        if same or (alike and (moment == first or (len(alike) == 1 and not key.id))):
            return moment, (same or alike)[-1]
    return first, None


def agent_at(checkpoints: Checkpoints, moment: Moment) -> str | None:
    """Whose conversation a moment shows: None for the main agent's."""
    if moment.checkpoint_id is None:
        return None
    log = checkpoints.log(moment.thread_id)
    return agent_of(log, log.checkpoint(moment.checkpoint_id))


def reads_env_file(call: ToolCall) -> bool:
    return any(is_env_file(str(call.args.get(name, ""))) for name in ("file_path", "path"))


def masked_messages(messages: Iterable[Message]) -> list[Message]:
    """Without secret arguments, or whatever a tool read from a `.env` file. Tokens in prose are left to `mask_text`."""
    masked, on_env = [], set[str]()
    for message in messages:
        on_env.update(call.id for call in message.tool_calls if call.id and reads_env_file(call))
        text = MASK if message.tool_call_id in on_env else mask_values(message.text)
        calls = tuple(replace(call, args=mask_values(call.args)) for call in message.tool_calls)
        masked.append(replace(message, text=text, tool_calls=calls))
    return masked
