"""A thread's log, from the states that the server lists. Each state repeats every file and message."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote

from inspector.formats.files import split_overwrite, state_file
from inspector.formats.messages import as_list, read_call, read_message
from inspector.formats.times import read_time
from inspector.model.errors import Problem
from inspector.model.files import File, changes_between
from inspector.model.language import tr
from inspector.model.messages import Message
from inspector.model.thread_list import no_such_thread
from inspector.model.threads import (
    ROOT,
    SUMMARY_CHANNEL,
    Checkpoint,
    Task,
    ThreadLog,
    made_by,
    summary_cutoff,
    summary_path,
)
from inspector.sources.server.client import Client, ReplyError, record, records

STATES_PER_PAGE = 50
_NEWEST_FIRST = 4
# These start no subagent, so there is no need to ask whether they did.
_PLAIN_TOOLS = {"ls", "read_file", "write_file", "edit_file", "delete", "glob", "grep", "execute", "write_todos"}


Json = dict[str, Any]


def thread_path(thread_id: str, *rest: str) -> str:
    if not thread_id.strip("."):
        raise no_such_thread(thread_id)
    return "/threads/" + "/".join(quote(part, safe="", errors="replace") for part in (thread_id, *rest))


def id_of(state: Json, which: str = "checkpoint") -> str:
    return str(record(state.get(which)).get("checkpoint_id") or "")


def step_of(state: Json) -> int | None:
    step = record(state.get("metadata")).get("step")
    return step if isinstance(step, int) else None


def files_of(state: Json) -> dict[str, File] | None:
    """None if the channel holds something else."""
    files = record(state.get("values")).get("files") or {}
    return {path: state_file(path, value) for path, value in files.items()} if isinstance(files, dict) else None


def bad_files() -> Problem:
    return Problem("unreadable", tr("The `files` channel doesn't map paths to files."))


def states(client: Client, thread_id: str, ns: str = ROOT, first: int | None = None) -> Iterator[Json]:
    """Newest first, on every branch. A server may cut a page short, so a short one is the end only at a root."""
    path, seen = thread_path(thread_id, "history"), set[str]()
    body: Json = {"limit": first or STATES_PER_PAGE, **({"checkpoint": {"checkpoint_ns": ns}} if ns else {})}
    while page := client.post(path, list, body):
        fresh = [state for state in records(page) if id_of(state) and id_of(state) not in seen]
        if not fresh:
            raise client.unexpected(path)
        seen.update(map(id_of, fresh))
        yield from fresh
        if len(page) < body["limit"] and step_of(fresh[-1]) == -1 and not id_of(fresh[-1], "parent_checkpoint"):
            return
        # The schema describes the first spelling, and the server reads the second.
        oldest = {"checkpoint_id": id_of(fresh[-1])}
        body |= {"limit": STATES_PER_PAGE, "before": oldest | {"configurable": oldest}}


class _Step(NamedTuple):
    checkpoint: Checkpoint  # without its changes, and with all its messages
    files: Mapping[str, File]
    subagents: tuple[str, ...]  # the namespaces that its tasks may have run


class HistoryReader:
    """It keeps what it has read, so that following a run asks only for the newest states."""

    def __init__(self, client: Client, thread_id: str) -> None:
        self._client = client
        self._thread_id = thread_id
        self._agents: dict[str, dict[str, _Step]] = {}
        self._files: dict[File, File] = {}
        self._messages: dict[tuple[object, ...], Message] = {}

    def read(self) -> ThreadLog:
        self._read_agent(ROOT)
        if not self._agents[ROOT]:
            raise no_such_thread(self._thread_id)
        checkpoints = [checkpoint for steps in self._agents.values() for checkpoint in _linked(steps)]
        checkpoints.sort(key=lambda checkpoint: checkpoint.checkpoint_id)
        return ThreadLog(self._thread_id, max(self._agents[ROOT]), tuple(checkpoints))

    def _read_agent(self, ns: str) -> None:
        known = self._agents.get(ns, {})
        settled = {step.checkpoint.parent_id for step in known.values()}
        fresh: dict[str, _Step] = {}
        for state in states(self._client, self._thread_id, ns, _NEWEST_FIRST if known else None):
            if id_of(state) in settled and id_of(state) in known:
                break
            if record(state["checkpoint"]).get("checkpoint_ns", ns) == ns:
                fresh[id_of(state)] = self._step(state, ns)
        for checkpoint_id, step in fresh.items():
            for subagent in step.subagents:
                try:
                    self._read_agent(subagent)
                except ReplyError as error:
                    problem = Problem(
                        "incomplete", tr("The steps inside a tool call or subagent are left out: {0}").format(error)
                    )
                    fresh[checkpoint_id] = step._replace(checkpoint=replace(step.checkpoint, problems=(problem,)))
        self._agents[ns] = known | fresh

    def _step(self, state: Json, ns: str) -> _Step:
        given = records(state.get("tasks"))
        tasks = [self._task(task) for task in given]
        files = files_of(state)
        checkpoint = Checkpoint(
            checkpoint_id=id_of(state),
            parent_id=id_of(state, "parent_checkpoint") or None,
            ns=ns,
            step=step_of(state),
            created_at=read_time(state.get("created_at")),
            metadata=record(state.get("metadata")),
            tasks=tuple(sorted((task for task, raw in zip(tasks, given, strict=True) if _ran(raw)), key=_order)),
            messages=tuple(map(self._message, as_list(record(state.get("values")).get("messages")))),
            stores_files=True,
            problems=(bad_files(),) if files is None else (),
        )
        subagents = filter(None, (_subagent(raw, task, ns) for task, raw in zip(tasks, given, strict=True)))
        shared = {path: self._files.setdefault(file, file) for path, file in (files or {}).items()}
        return _Step(checkpoint, shared, tuple(subagents))

    def _task(self, task: Json) -> Task:
        result = record(task.get("result"))
        files: dict[str, File | None] = {}
        replaces_files = False
        for replaces, written in map(split_overwrite, _writes(result, "files")):
            read = {path: None if value is None else state_file(path, value) for path, value in record(written).items()}
            files = read if replaces else files | read
            replaces_files |= replaces
        messages = (value for write in _writes(result, "messages") for value in as_list(split_overwrite(write)[1]))
        edits = (edit for write in _writes(result, "hitl_edited_tool_calls") for edit in record(write).items())
        summary = next(reversed(_writes(result, SUMMARY_CHANNEL)), None)
        return Task(
            id=str(task.get("id")),
            path=_path_text(task.get("path")),
            files=files,
            replaces_files=replaces_files,
            messages=tuple(map(read_message, messages)),
            edited_calls=tuple(read_call({**record(call), "id": call_id}) for call_id, call in edits),
            summary_path=summary_path(summary),
            summary_cutoff=summary_cutoff(summary),
            error=str(task["error"]) if task.get("error") else None,
            waiting=bool(task.get("interrupts")) and not result,
            paused=bool(task.get("interrupts")),
            channels=tuple(result),
            node=str(task["name"]) if task.get("name") else None,
            outputs={name: value for name, value in result.items() if name not in ("files", "messages")},
        )

    def _message(self, value: Any) -> Message:
        message = read_message(value)
        calls = tuple(call.id for call in message.tool_calls)
        same = message.id, message.text, message.tool_call_id, calls, message.evicted_to, message.media
        return self._messages.setdefault(same, message)


def _linked(steps: Mapping[str, _Step]) -> Iterator[Checkpoint]:
    """Each checkpoint with what changed since its parent, and with only the messages that are new."""
    seen: set[int] = set()
    for checkpoint_id in sorted(steps):
        checkpoint, files, _ = steps[checkpoint_id]
        parent = steps.get(checkpoint.parent_id or "")
        problems = checkpoint.problems
        if checkpoint.parent_id and parent is None:
            gap = tr("The history is incomplete: the server no longer has checkpoint {0}.").format(checkpoint.parent_id)
            problems += (Problem("incomplete", gap),)
        messages = tuple(message for message in checkpoint.messages if id(message) not in seen)
        seen.update(map(id, messages))
        changes = changes_between(parent.files if parent else {}, files)
        nodes, channels = made_by(parent.checkpoint.tasks if parent else (), checkpoint.source)
        yield replace(checkpoint, changes=changes, messages=messages, problems=problems, nodes=nodes, channels=channels)


def _subagent(given: Json, task: Task, ns: str) -> str | None:
    if declared := record(given.get("checkpoint")).get("checkpoint_ns"):
        return str(declared) if str(declared).startswith(ns) and declared != ns else None
    plain = task.messages and all(message.name in _PLAIN_TOOLS for message in task.messages)
    return f"{ns}{'|' if ns else ''}tools:{task.id}" if given.get("name") == "tools" and not plain else None


def _ran(task: Json) -> bool:
    return task.get("result") is not None or bool(task.get("error") or task.get("interrupts"))


def _order(task: Task) -> tuple[str, str]:
    return task.path, task.id


def _writes(result: Json, channel: str) -> list[Any]:
    """A task's several writes to one channel come wrapped together."""
    value = result.get(channel)
    several = record(value).get("$writes")
    return several if isinstance(several, list) else [] if value is None else [value]


def _path_text(path: Any) -> str:
    """The spelling that savers keep, and that orders a step's writes."""
    if isinstance(path, list):
        return "~" + ", ".join(map(_path_text, path))
    return f"{path:010d}" if isinstance(path, int) else str(path or "")
