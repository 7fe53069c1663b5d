"""Each tool call of a thread with its results, however often the messages were stored again."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.tree import CheckpointTree, in_reading_order, is_from_tool, is_input
from inspector.model.language import tr
from inspector.model.messages import FAILURE_OPENINGS, Message, ToolCall, reports_failure
from inspector.model.routes import normalise
from inspector.model.threads import TOOLS_NODE, Checkpoint, Task
from inspector.model.writes import Outcome

_SENT = "~__pregel_push, "
EDIT_NOTICE = "Note: a human reviewer replaced"
_REFUSALS = ("User rejected", "Error: parallel file mutations", "Error: permission denied for")
_RAN_INSTEAD = re.compile(r" Executed instead: (\S+) with arguments (\{.*\})\.(?:\n\nTool response:\n|\Z)")
_SUCCESSES = {
    "write_file": re.compile(r"Updated file (/.*)"),
    "edit_file": re.compile(r"Successfully replaced \d+ instance\(s\) of the string in '(/.*)'"),
    "delete": re.compile(r"Deleted (/.*)"),
}


@dataclass(eq=False, slots=True)
class CallResult:
    """One result of a call. Without a `task`, its write rows are gone and `checkpoint` is the first to show it.

    If the tool `raised`, the model got no result, and `text` is the exception.
    """

    call: "RecordedCall"
    ran: ToolCall
    checkpoint: Checkpoint
    task: Task | None
    outcome: Outcome
    text: str
    raised: bool = False


@dataclass(eq=False, slots=True)
class RecordedCall:
    """A tool call with its results. An `inherited` one came in as input, and a `paused` one waited for a reviewer."""

    id: str
    proposed: ToolCall
    current: ToolCall
    message: Message
    checkpoint: Checkpoint
    task: Task | None
    inherited: bool
    runs: list[CallResult] = field(default_factory=list)
    notice: str | None = None
    paused: bool = False
    malformed: bool = False


def read_calls(tree: CheckpointTree, with_malformed: bool = False) -> list[RecordedCall]:
    """A malformed call is one whose arguments couldn't be parsed, so that no tool was run for it."""
    reader = _Reader(tree)
    for checkpoint, task, messages in in_reading_order(tree):
        if task:
            reader.review(checkpoint, task)
        if messages:
            reader.read(checkpoint, task, messages)
    for checkpoint in tree.log.checkpoints:
        if any(task.error for task in checkpoint.tasks):
            reader.read_exceptions(checkpoint)
    return [call for call in reader.calls if with_malformed or not call.malformed]


class _Reader:
    """Pairs calls with their results, as the messages come in reading order."""

    def __init__(self, tree: CheckpointTree) -> None:
        self.calls: list[RecordedCall] = []
        self._tree = tree
        self._of_message: dict[object, list[RecordedCall]] = {}
        # Some models number their calls from zero in every message, so an id alone says little.
        self._with_id: dict[tuple[str, str | None], list[RecordedCall]] = defaultdict(list)

    def read(self, checkpoint: Checkpoint, task: Task | None, messages: Sequence[Message]) -> None:
        roles = [message.role for message in messages]
        from_tool = is_from_tool(checkpoint, task)
        from_reviewer = task is not None and roles[:1] == ["ai"] and set(roles[1:]) == {"tool"}
        asked: list[RecordedCall] = []
        for message in messages:
            if message.tool_calls or message.invalid_calls:
                asked = self._calls_of(checkpoint, task, message, alone=roles == ["ai"])
            elif message.role == "tool":
                call = next((it for it in asked if it.proposed.id == message.tool_call_id), None)
                asked = [it for it in asked if it is not call]
                call = call or self.find(checkpoint, message.tool_call_id)
                if call is None and from_tool:
                    call = self._call_behind(checkpoint, message)
                if call:
                    self._answer(call, checkpoint, task, message, from_tool, from_reviewer)

    def review(self, checkpoint: Checkpoint, task: Task) -> None:
        for call in self._due(checkpoint) if task is checkpoint.tasks[0] and _pauses(checkpoint) else ():
            call.paused = True
        for edited in task.edited_calls:
            if found := self.find(checkpoint, edited.id):
                found.current, found.paused = edited, True

    def read_exceptions(self, checkpoint: Checkpoint) -> None:
        """Give each exception to the call that raised it, unless that was tried again and has a result."""
        for call, task in self._failed(checkpoint):
            assert task.error
            if task.error.startswith("CancelledError"):
                call.notice = call.notice or task.error  # It was stopped, by the caller or by another call's failure.
            elif not call.runs:
                call.runs.append(CallResult(call, call.current, checkpoint, task, "error", task.error, raised=True))

    def find(self, checkpoint: Checkpoint, call_id: str | None) -> RecordedCall | None:
        """The latest call with this id on the checkpoint's branch; of several in one message, the first unanswered."""
        found: RecordedCall | None = None
        for call in reversed(self._with_id.get((checkpoint.ns, call_id), ())):
            if found and call.message is not found.message:
                break
            if (not found or not call.runs) and self._tree.is_ancestor(call.checkpoint, checkpoint):
                found = call
        return found

    def _due(self, checkpoint: Checkpoint) -> list[RecordedCall]:
        """The calls of the model's last message that had no result when the step from this checkpoint began."""
        due: list[RecordedCall] = []
        for call in reversed(self.calls):
            if due and call.message is not due[0].message:
                break
            if self._precedes(call.checkpoint, call.task, checkpoint):
                due.insert(0, call)
        return [it for it in due if not any(self._precedes(run.checkpoint, run.task, checkpoint) for run in it.runs)]

    def _precedes(self, start: Checkpoint, task: Task | None, checkpoint: Checkpoint) -> bool:
        """Whether the checkpoint shows what was stored at `start`, or what the task wrote from there."""
        return task is None if start is checkpoint else self._tree.is_ancestor(start, checkpoint)

    def _failed(self, checkpoint: Checkpoint) -> Iterator[tuple[RecordedCall, Task]]:
        """An exception names no call. But each due call is sent as a task, whose path counts them in order."""
        due = self._due(checkpoint)
        failed = [task for task in checkpoint.tasks if task.error and not task.messages]
        parent = self._tree.log.by_id.get(checkpoint.parent_id or "")
        if not any(task.path.startswith(_SENT) for task in failed):
            # Without that count, only a call that is left alone is certain, or all if each has an exception.
            others = {node for task in (parent.tasks if parent else ()) for node in task.next_nodes} - {TOOLS_NODE}
            by_tools = [it for it in failed if (it.path.endswith(f", {TOOLS_NODE}") if it.path else not others)]
            left = [call for call in due if not call.runs]
            if len(left) == len(by_tools) and len({task.error for task in by_tools}) == 1:
                yield from zip(left, by_tools, strict=True)
            return
        for task in failed:
            number = task.path.removeprefix(_SENT).partition(",")[0]
            if number.isdecimal() and int(number) < len(due):
                yield due[int(number)], task

    def _calls_of(self, checkpoint: Checkpoint, task: Task | None, message: Message, alone: bool) -> list[RecordedCall]:
        proposed = (*message.tool_calls, *message.invalid_calls)
        identity = message.id or (checkpoint.ns, repr(proposed)), tuple(call.id for call in proposed)
        known = self._of_message.get(identity)
        asks_again = (
            task is not None
            and alone
            and known is not None
            and all(call.runs and call.checkpoint.ns == checkpoint.ns for call in known)
            and not message.invalid_calls
        )
        if known is not None and not asks_again:
            # Older reviewers put their edit into the message itself.
            for call, stored in zip(known, proposed, strict=True):
                if stored != call.proposed and not call.runs:
                    call.current = stored
            return known
        inherited = task is not None and is_input(checkpoint, task)
        stem = f"{checkpoint.checkpoint_id}/{len(self.calls) if message.id is None or known else message.id}"
        calls = [
            RecordedCall(f"{stem}/{number}", call, call, message, checkpoint, task, inherited)
            for number, call in enumerate(proposed)
        ]
        for call in calls[len(message.tool_calls) :]:
            call.malformed = True
            if not inherited:
                text = tr("Its arguments were malformed or cut short, so the tool never ran.")
                call.runs.append(CallResult(call, call.proposed, checkpoint, task, "error", text))
        self._of_message[identity] = calls
        self._add(calls)
        return calls

    def _call_behind(self, checkpoint: Checkpoint, result: Message) -> RecordedCall | None:
        """A file tool's result names its tool and path, though the call went with the checkpoints that were cut."""
        path = path_in_result(result.name or "", result.text)
        if path is None or not self._tree.is_cut(self._tree.log.ancestry(checkpoint.checkpoint_id)[0]):
            return None
        ran = ToolCall(result.tool_call_id, result.name or "", {"file_path": path})
        call = RecordedCall(
            f"{checkpoint.checkpoint_id}/{ran.id}", ran, ran, Message("ai", ""), checkpoint, None, False
        )
        self._add([call])
        return call

    def _add(self, calls: Sequence[RecordedCall]) -> None:
        self.calls += calls
        for call in calls:
            self._with_id[call.checkpoint.ns, call.proposed.id].append(call)

    def _answer(
        self,
        call: RecordedCall,
        checkpoint: Checkpoint,
        task: Task | None,
        message: Message,
        from_tool: bool,
        reviewed: bool,
    ) -> None:
        outcome = outcome_of(message, call.paused)
        if outcome == "not_run":
            call.notice = message.text
            return
        if call.malformed or (call.runs and call.checkpoint.ns != checkpoint.ns):
            return  # The agent of a graph's node hands its whole conversation back, and gets it again next turn.
        if from_tool:
            call.runs = [run for run in call.runs if run.task or run.text != message.text]
        elif call.inherited or any(
            run.text == message.text or self._tree.is_ancestor(run.checkpoint, checkpoint) for run in call.runs
        ):
            return
        elif task and call.task is task and not message.from_reviewer and task.messages[0].role != "remove":
            # A node made the call and ran it, in an agent that kept no checkpoints of its own.
            checkpoint, reviewed = self._tree.after(checkpoint, task) or checkpoint, False
        elif reviewed or (outcome == "error" and _is_a_persons_answer(call, message)):
            outcome = "refused"
        ran = self._ran(call, message.text)
        call.runs.append(
            CallResult(call, ran, checkpoint, task if from_tool or reviewed else None, outcome, message.text)
        )

    def _ran(self, call: RecordedCall, result: str) -> ToolCall:
        """Where a reviewer's edit left neither a write row nor a notice, the result still names the path."""
        ran = call.current
        if noticed := call_in_notice(ran, result, call.paused):
            return noticed
        path, asked = path_in_result(ran.name, result) if call.paused else None, str(ran.args.get("file_path"))
        if path is None or normalise(path) == normalise(asked):
            return ran
        # Releases before delta channels name the path that is left once a route has taken its prefix.
        if path in suffixes(asked) and not any(it.uses_deltas for it in self._tree.log.checkpoints):
            return ran
        return replace(ran, args={**ran.args, "file_path": path})


def _pauses(checkpoint: Checkpoint) -> bool:
    """With `durability="exit"` a call's pause and its result are saved as two tasks, in either order."""
    return any(task.paused for task in checkpoint.tasks)


def _is_a_persons_answer(call: RecordedCall, failure: Message) -> bool:
    """A failure in words that no tool uses, and with no notice of an edit before them."""
    from_library = failure.text.startswith((*FAILURE_OPENINGS, EDIT_NOTICE))
    return not from_library and call_in_notice(call.current, failure.text, call.paused) is None


def outcome_of(message: Message, edited: bool = False) -> Outcome:
    """`edited` says that a reviewer may have changed the call, so that the result may open with any notice."""
    if message.from_reviewer:
        return "refused"
    text = message.text
    if text.startswith("Tool call ") and any(words in text for words in ("did not complete", "was cancelled")):
        return "not_run"
    text = without_notice(text, edited)
    if text.startswith(_REFUSALS):
        return "refused"
    return "error" if reports_failure(message.status, text) else "ok"


def without_notice(result: str, edited: bool = False) -> str:
    """The tool's own words."""
    if notice := _notice(result, edited):
        return result[notice.end() :]
    return result.partition("\n\n")[2].removeprefix("Tool response:\n") if result.startswith(EDIT_NOTICE) else result


def call_in_notice(call: ToolCall, result: str, edited: bool) -> ToolCall | None:
    """With `durability="exit"` a reviewer's edit has no write row, but the result's notice repeats it."""
    if notice := _notice(result, edited):
        with suppress(ValueError, RecursionError):
            return replace(call, name=notice[1], args=json.loads(notice[2]))
    return None


def path_in_result(tool: str, result: str) -> str | None:
    """The path that a file tool says it changed."""
    found = _SUCCESSES[tool].fullmatch(result) if tool in _SUCCESSES else None
    return found[1] if found else None


def _notice(result: str, edited: bool) -> re.Match[str] | None:
    """Any tool can return these words, so they count only after a review, or under the library's own notice."""
    return _RAN_INSTEAD.search(result) if edited or result.startswith(EDIT_NOTICE) else None
