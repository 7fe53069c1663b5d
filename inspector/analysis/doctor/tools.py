"""Tool calls that went wrong: those that raised, and those that were left with no result."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from inspector.analysis.doctor.examined import ExaminedThread
from inspector.analysis.secrets.masking import mask_text
from inspector.analysis.writes.calls import RecordedCall, read_calls
from inspector.analysis.writes.tree import CheckpointTree, continues
from inspector.model.errors import NotFoundError
from inspector.model.findings import Finding, Link
from inspector.model.language import tr
from inspector.model.messages import ToolCall
from inspector.model.subjects import Moment
from inspector.model.text import one_line
from inspector.model.threads import ROOT, Checkpoint

# These stop a task from outside, or steer the graph.
_NO_FAULT = re.compile(r"(?:CancelledError|KeyboardInterrupt|GraphInterrupt|NodeInterrupt|ParentCommand|Abort)")
_STORE_ERROR = re.compile(r"InvalidNamespaceError|Namespace (?:component|tuple)")
# How `ToolNode` and `ToolRetryMiddleware` hand an exception to the model.
_CAUGHT = re.compile(
    r"Error: (\w+\(.*\))\n Please fix your mistakes\.|Tool '[^']*' failed after \d+ attempts? with (.*)", re.DOTALL
)
_AROUND_MODEL = re.compile(r"[ ._]model$")
_KIND = re.compile(r"\W")  # What comes before it is the name of the exception.
_LONGEST_ERROR = 2_000


def unanswered_calls(thread: ExaminedThread) -> Iterator[Finding]:
    """The last calls may still be waiting. Once the conversation has gone on, they never get their results."""
    if not _may_lack_a_result(thread):
        return
    thread_id = thread.log.thread_id
    passed: list[ToolCall] = []
    waiting: list[ToolCall] = []
    with suppress(NotFoundError):  # It was deleted meanwhile.
        for message in thread.checkpoints.state(thread_id).messages:
            if message.role == "tool":
                waiting = [call for call in waiting if call.id != message.tool_call_id]
            else:
                passed += waiting
                waiting = [call for call in (*message.tool_calls, *message.invalid_calls) if call.id]
    if passed:
        evidence = (Link(tr("The thread"), None, Moment(thread_id)),)
        yield Finding(
            "unanswered-call", "warning", {"tools": [call.name for call in passed]}, thread_id, evidence=evidence
        )


def _may_lack_a_result(thread: ExaminedThread) -> bool:
    """Spares most threads the reading of their whole state."""
    own = [it for it in thread.exchanges if it.checkpoint.ns == ROOT]
    if not own:
        return False
    lineage = thread.lineage
    applied = {child.parent_id for child in lineage if continues(child)}
    if not all(any(at.checkpoint_id in applied for at, _ in it.results) for it in own):
        return True
    return any(message.role == "remove" for it in lineage for task in it.tasks for message in task.messages)


class _Raised(NamedTuple):
    """`calls` has several where it isn't known which raised, and none for a node. A `caught` error stopped nothing."""

    checkpoint: Checkpoint
    calls: Sequence[RecordedCall]
    error: str
    caught: bool = False


def raised_calls(thread: ExaminedThread) -> Iterator[Finding]:
    """One finding for each tool and kind of error. A call that has since succeeded is no fault any more."""
    results = (result for exchange in thread.exchanges for _, result in exchange.results)
    errors = (task.error for checkpoint in thread.log.checkpoints for task in checkpoint.tasks)
    if not any(errors) and not any(_CAUGHT.match(result.text) for result in results):
        return
    tree, thread_id = CheckpointTree(thread.log), thread.log.thread_id
    calls = read_calls(tree)
    raised = [*_by_calls(calls), *_by_nodes(tree, calls)]
    # A subagent's error is raised again by the call that ran it.
    depth = {it.error: len(it.checkpoint.ns) for it in sorted(raised, key=lambda it: len(it.checkpoint.ns))}
    latest: dict[tuple[str, str], _Raised] = {}
    for it in raised:
        is_made_good = it.calls and all(_succeeded_since(call, it, calls) for call in it.calls)
        if len(it.checkpoint.ns) == depth[it.error] and not is_made_good and not _NO_FAULT.match(it.error):
            tools = ", ".join(dict.fromkeys(call.current.name for call in it.calls))
            latest[tools, _KIND.split(it.error)[0]] = it
    for (tools, kind), last in latest.items():
        path = _path(last.calls[0]) if len(last.calls) == 1 else None
        error = one_line(mask_text(last.error[:_LONGEST_ERROR], ""), 300)
        fields = {"tools": tools, "path": path, "calls": len(last.calls), "caught": last.caught, "error": error}
        main = tree.in_main_agent(last.checkpoint)
        evidence = (Link(tr("The step that failed"), None, Moment(thread_id, main.checkpoint_id if main else None)),)
        detail = f"{thread_id} {tools} {kind}"
        yield Finding("tool-raised", "warning", fields, thread_id, path=path, evidence=evidence, detail=detail)


def _by_calls(calls: Sequence[RecordedCall]) -> Iterator[_Raised]:
    for call in calls:
        for run in call.runs:
            if run.raised:
                yield _Raised(run.checkpoint, [call], run.text)
            elif found := _CAUGHT.match(run.text):
                yield _Raised(run.checkpoint, [call], found[1] or found[2], caught=True)


def _by_nodes(tree: CheckpointTree, calls: Sequence[RecordedCall]) -> Iterator[_Raised]:
    """Errors that no single call accounts for: of a node that ran right after some calls, or that used the Store."""
    accounted = {id(run.task) for call in calls for run in call.runs}
    for checkpoint in tree.log.checkpoints:
        for task in checkpoint.tasks:
            if not task.error or task.messages or id(task) in accounted or tree.after(checkpoint):
                continue
            just_made = checkpoint.checkpoint_id, checkpoint.parent_id
            due = [call for call in calls if not call.runs and call.checkpoint.checkpoint_id in just_made]
            due = [] if _AROUND_MODEL.search(task.path) else due
            if due or _STORE_ERROR.search(task.error):
                yield _Raised(checkpoint, due, task.error)


def _succeeded_since(failed: RecordedCall, raised: _Raised, calls: Sequence[RecordedCall]) -> bool:
    """A model that is told of an error tries again with other arguments. After a crash, only the same call counts."""
    tool, path = failed.current.name, _path(failed)
    return any(
        run.outcome == "ok" and run.checkpoint.checkpoint_id >= raised.checkpoint.checkpoint_id
        for call in calls
        if call.current.name == tool and _path(call) == path
        if call.current.args == failed.current.args or ((raised.caught or path) and call.message is not failed.message)
        for run in call.runs
    )


def _path(call: RecordedCall) -> str | None:
    path = call.current.args.get("file_path")
    return path if isinstance(path, str) else None
