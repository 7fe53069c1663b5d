"""Each tool call of a thread with its results, however often the messages were stored again."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from inspector.analysis.writes.tree import Tree, is_input
from inspector.model.messages import FAILURE_OPENINGS, Message, ToolCall, reports_failure
from inspector.model.threads import Checkpoint, Task
from inspector.model.writes import Outcome

_REFUSALS = ("User rejected", "Error: parallel file mutations", "Error: permission denied for")
_EDIT_NOTICE = "Note: a human reviewer replaced"
_RAN_INSTEAD = re.compile(rf"{_EDIT_NOTICE}.*? Executed instead: (\S+) with arguments (.*)\.$", re.MULTILINE)


@dataclass(eq=False, slots=True)
class Run:
    """One result of a call. Without a `task`, its write rows are gone and `checkpoint` is the first to show it."""

    call: "Call"
    ran: ToolCall
    checkpoint: Checkpoint
    task: Task | None
    outcome: Outcome
    text: str


@dataclass(eq=False, slots=True)
class Call:
    """`inherited` calls came in as input, from some other conversation."""

    id: str
    proposed: ToolCall
    current: ToolCall
    message: Message
    checkpoint: Checkpoint
    task: Task | None
    inherited: bool
    runs: list[Run] = field(default_factory=list)
    notice: str | None = None


def outcome_of(message: Message) -> Outcome:
    text = message.text
    if text.startswith("Tool call ") and any(words in text for words in ("did not complete", "was cancelled")):
        return "not_run"
    if text.startswith(_EDIT_NOTICE):
        text = text.partition("\n\n")[2].removeprefix("Tool response:\n")
    if text.startswith(_REFUSALS):
        return "refused"
    return "error" if reports_failure(message.status, text) else "ok"


def _ran_instead(call: ToolCall, result: str) -> ToolCall:
    """With `durability="exit"` a reviewer's edit has no write row, but the result repeats it."""
    if found := _RAN_INSTEAD.match(result):
        with suppress(ValueError, RecursionError):
            if isinstance(arguments := json.loads(found[2]), dict):
                return replace(call, name=found[1], args=arguments)
    return call


def read_calls(tree: Tree) -> list[Call]:
    reader = _Reader(tree)
    for checkpoint in tree.log.checkpoints:
        reader.read(checkpoint, None, checkpoint.messages)
        for task in checkpoint.tasks:
            reader.read(checkpoint, task, task.messages)
            for edited in task.edited_calls:
                if call := reader.find(checkpoint, edited.id):
                    call.current = edited
    return reader.calls


class _Reader:
    def __init__(self, tree: Tree) -> None:
        self.calls: list[Call] = []
        self._tree = tree
        self._of_message: dict[object, list[Call]] = {}
        # Some models number their calls from zero in every message, so an id alone says little.
        self._with_id: dict[tuple[str, str | None], list[Call]] = defaultdict(list)

    def read(self, checkpoint: Checkpoint, task: Task | None, messages: Sequence[Message]) -> None:
        roles = [message.role for message in messages]
        from_tool = task is not None and set(roles) == {"tool"} and not is_input(checkpoint, task)
        from_reviewer = task is not None and roles[:1] == ["ai"] and set(roles[1:]) == {"tool"}
        asked: list[Call] = []
        for message in messages:
            if message.tool_calls:
                asked = self._calls_of(checkpoint, task, message, alone=roles == ["ai"])
            elif message.role == "tool":
                call = next((it for it in asked if it.proposed.id == message.tool_call_id), None)
                asked = [it for it in asked if it is not call]
                if call := call or self.find(checkpoint, message.tool_call_id):
                    self._answer(call, checkpoint, task, message, from_tool, from_reviewer)

    def find(self, checkpoint: Checkpoint, call_id: str | None) -> Call | None:
        """The latest call with this id on the checkpoint's branch; of several in one message, the first unanswered."""
        found: Call | None = None
        for call in reversed(self._with_id.get((checkpoint.ns, call_id), ())):
            if found and call.message is not found.message:
                break
            if (not found or not call.runs) and self._tree.is_ancestor(call.checkpoint, checkpoint):
                found = call
        return found

    def _calls_of(self, checkpoint: Checkpoint, task: Task | None, message: Message, alone: bool) -> list[Call]:
        ids = tuple(call.id for call in message.tool_calls)
        identity = message.id or (checkpoint.ns, repr(message.tool_calls)), ids
        known = self._of_message.get(identity)
        asks_again = task is not None and alone and known is not None and all(call.runs for call in known)
        if known is not None and not asks_again:
            # Older reviewers put their edit into the message itself.
            for call, stored in zip(known, message.tool_calls, strict=True):
                if stored != call.proposed and not call.runs:
                    call.current = stored
            return known
        inherited = task is not None and is_input(checkpoint, task)
        stem = f"{checkpoint.checkpoint_id}/{len(self.calls) if message.id is None or known else message.id}"
        calls = [
            Call(f"{stem}/{number}", call, call, message, checkpoint, task, inherited)
            for number, call in enumerate(message.tool_calls)
        ]
        self._of_message[identity] = calls
        self.calls += calls
        for call in calls:
            self._with_id[checkpoint.ns, call.proposed.id].append(call)
        return calls

    def _answer(
        self, call: Call, checkpoint: Checkpoint, task: Task | None, message: Message, from_tool: bool, reviewed: bool
    ) -> None:
        outcome = outcome_of(message)
        if outcome == "not_run":
            call.notice = message.text
            return
        if from_tool:
            call.runs = [run for run in call.runs if run.task or run.text != message.text]
        elif call.inherited or any(
            run.text == message.text or self._tree.is_ancestor(run.checkpoint, checkpoint) for run in call.runs
        ):
            return
        elif reviewed or (outcome == "error" and not message.text.startswith((*FAILURE_OPENINGS, _EDIT_NOTICE))):
            outcome = "refused"  # A person answered in the tool's place.
        ran = _ran_instead(call.current, message.text)
        call.runs.append(Run(call, ran, checkpoint, task if from_tool or reviewed else None, outcome, message.text))
