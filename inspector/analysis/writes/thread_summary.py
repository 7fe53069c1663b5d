"""Reading one thread: all that its own log tells about its writes and reads, with no look at any other source."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from typing import Any, Literal, NamedTuple, Self

from inspector.analysis.context.skills import SKILLS_CHANNEL, loaded_skills
from inspector.analysis.writes.calls import CallResult, RecordedCall, read_calls
from inspector.analysis.writes.overflow import add_overflow, tells_of_overflow
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.records.activity import may_write_records
from inspector.analysis.writes.state_changes import LoggedWrite, StateChanges
from inspector.analysis.writes.subagents import Subagents
from inspector.analysis.writes.tree import CheckpointTree, continues, step_saved_at_exit
from inspector.model.address import StateAddress
from inspector.model.errors import Problem
from inspector.model.evidence import Reason
from inspector.model.replay import Branch, ThreadWrites
from inspector.model.routes import Route, normalise
from inspector.model.threads import MEMORY_CHANNEL, ROOT, Checkpoint, ThreadLog
from inspector.model.users import RunValues, user_of
from inspector.model.writes import FILE_TOOLS, Write


@dataclass(frozen=True, slots=True, eq=False)
class Operation:
    """A write or read, with what placing it needs. It ran after `earliest`, and had ended by `write.at`.

    `single_step` says that the two times enclose one step. `outside_state` says that the task's write rows are there,
    and hold no file. `turn` names the run within the thread: each run has a context, and so a user, of its own.
    `if_in_state` is the write as a thread file would explain it, where that file may as well be another's work.
    `withheld_user` is one that the metadata names, who may be another run's and so is not among the `values`.
    `root_unknown` marks a blob whose `path` may lack the `artifacts_root` before it, so that it shows no route.
    `loaded` is the text that the thread had loaded from the path as its memory, if this is its first write since.
    """

    write: Write
    path: str
    values: Mapping[str, Any]
    earliest: datetime | None
    single_step: bool
    outside_state: bool
    turn: str = ""
    if_in_state: Write | None = None
    withheld_user: str | None = None
    root_unknown: bool = False
    loaded: bytes | None = None
    loaded_at: datetime | None = None

    @property
    def run(self) -> tuple[str | None, str]:
        return self.write.thread_id, self.turn

    @property
    def user(self) -> str | None:
        return user_of(self.values)


class PromptLoad(NamedTuple):
    """A middleware put these texts into the prompt, by path: memory files, or the descriptions of skills."""

    how: Literal["memory", "skill"]
    texts: Mapping[str, str]
    at: datetime | None = None
    checkpoint_id: str | None = None


@dataclass(frozen=True, slots=True)
class ThreadSummary:
    """What one thread's log tells. `operations` are its writes, oldest first, and `values` are those at its head."""

    thread_id: str
    head: str
    operations: tuple[Operation, ...]
    reads: tuple[Operation, ...]
    branches: tuple[Branch, ...]
    problems: tuple[Problem, ...]
    values: Mapping[str, Any]
    may_write_records: bool = False
    loads: tuple[PromptLoad, ...] = ()
    """Of any of its agents, as far as write rows tell."""

    @property
    def unplaced(self) -> list[Operation]:
        return [op for op in self.operations if op.write.backend is None and op.path]

    @property
    def user(self) -> str | None:
        return user_of(self.values)

    def as_recorded(self) -> ThreadWrites:
        return ThreadWrites(self.thread_id, tuple(op.write for op in self.operations), self.branches, self.problems)

    def for_placing(self) -> Self:
        """Small enough to keep for thousands of threads: one write to each folder of its own files shows the routes."""
        witnesses = {op.path.rpartition("/")[0]: op for op in self.operations if op.write.route}
        return replace(self, operations=(*witnesses.values(), *self.unplaced), reads=(), branches=(), loads=())


def is_uneventful(log: ThreadLog) -> bool:
    """Far quicker than `summarise_thread`, and true only if that would find no write unplaced, and none undone."""
    asked, recorded = set(), set()
    for checkpoint in log.checkpoints:
        messages = checkpoint.messages
        written: set[str] = set()
        for task in checkpoint.tasks:
            messages += task.messages
            if task.replaces_files or task.edited_calls or task.summary_path or task.error:
                return False
            for path, file in task.files.items():
                if file is None or path in written:
                    return False
                written.add(path)
                recorded.update([(message.tool_call_id, path) for message in task.messages])
        for message in messages:
            if tells_of_overflow(message):
                return False
            for call in (*message.tool_calls, *message.invalid_calls):
                if call.name in FILE_TOOLS:
                    asked.add((call.id, str(call.args.get("file_path"))))
    return asked <= recorded


def summarise_thread(log: ThreadLog, summary_file: str | None = None) -> ThreadSummary:
    """`summary_file` is the file that the head's state names, for a thread whose write rows may be gone."""
    tree = CheckpointTree(log)
    calls = read_calls(tree, with_malformed=True)
    subagents = Subagents(tree, calls)
    writes = StateChanges(
        tree, subagents, (logged for call in calls for logged in _logged_writes(call, FILE_TOOLS))
    ).writes
    add_overflow(tree, writes, summary_file)
    writes.sort(key=_Order(log))
    maker = _OperationMaker(tree, subagents)
    ops = tuple(_with_loaded_memory(log, map(maker.operation, writes)))
    reads = (logged for call in calls for logged in _logged_writes(call, ("read_file",)) if logged.run)
    return ThreadSummary(
        log.thread_id,
        log.head,
        ops,
        tuple(op for op in map(maker.operation, reads) if op.write.outcome == "ok"),
        tuple(_branches(tree, writes, ops)),
        log.problems,
        maker.values.at(log.by_id[log.head]),
        may_write_records(log),
        tuple(_prompt_loads(tree)),
    )


def _prompt_loads(tree: CheckpointTree) -> Iterator[PromptLoad]:
    for checkpoint in tree.log.checkpoints:
        for task in (it for it in checkpoint.tasks if (it.node or "").endswith(".before_agent")):
            after = tree.after(checkpoint) or checkpoint
            if isinstance(memory := task.outputs.get(MEMORY_CHANNEL), dict):
                texts = {str(path): text for path, text in memory.items() if isinstance(text, str)}
                yield PromptLoad("memory", texts, after.created_at, after.checkpoint_id)
            if skills := loaded_skills(task.outputs.get(SKILLS_CHANNEL)):
                texts = {path: skill.description for path, skill in skills.items()}
                yield PromptLoad("skill", texts, after.created_at, after.checkpoint_id)


def _with_loaded_memory(log: ThreadLog, ops: Iterable[Operation]) -> Iterator[Operation]:
    """A subagent is handed its parent's memory, however old, so only a middleware's own loading counts."""
    loads = [
        (checkpoint.checkpoint_id, task.outputs[MEMORY_CHANNEL])
        for checkpoint in log.checkpoints
        for task in checkpoint.tasks
        if MEMORY_CHANNEL in task.outputs and (task.node or "").endswith(".before_agent")
    ]
    written: dict[str, str] = {}  # by path, where it was last written from
    for op in ops:
        at = op.write.checkpoint_id or ""
        since, texts = next((load for load in reversed(loads) if load[0] < at), ("", None))
        text = texts.get(op.path) if isinstance(texts, dict) and written.get(op.path, "") < since else None
        if op.write.outcome == "ok":
            written[op.path] = at
        if isinstance(text, str):
            yield replace(op, loaded=text.encode(errors="replace"), loaded_at=log.by_id[since].created_at)
        else:
            yield op


def as_thread_writes(tree: CheckpointTree, calls: Sequence[RecordedCall], writes: list[LoggedWrite]) -> ThreadWrites:
    """For writes that the log alone doesn't show: each with its call, step and branch, and as yet no place."""
    writes = sorted(writes, key=_Order(tree.log))
    ops = tuple(map(_OperationMaker(tree, Subagents(tree, calls)).operation, writes))
    return ThreadWrites(tree.log.thread_id, tuple(op.write for op in ops), tuple(_branches(tree, writes, ops)))


def _logged_writes(call: RecordedCall, tools: Sequence[str]) -> Iterator[LoggedWrite]:
    for number, run in enumerate(call.runs or ([] if call.inherited else [None])):
        ran = run.ran if run else call.current
        path = ran.args.get("file_path")
        # Plenty of other tools are called `delete`.
        if ran.name in tools and (ran.name != "delete" or path is not None):
            where: CallResult | RecordedCall = run or call
            write_id = f"{call.id}+{number}" if number else call.id
            yield LoggedWrite(
                write_id, where.checkpoint, where.task, path if isinstance(path, str) else None, "call", call, run
            )


class _Order:
    """A sort key: by checkpoint, and then by task."""

    def __init__(self, log: ThreadLog) -> None:
        self._checkpoints = {it.checkpoint_id: number for number, it in enumerate(log.checkpoints)}
        self._tasks = {id(task): number for it in log.checkpoints for number, task in enumerate(it.tasks)}

    def __call__(self, logged: LoggedWrite) -> tuple[int, int]:
        return self._checkpoints[logged.checkpoint.checkpoint_id], self._tasks.get(id(logged.task), -1)


class _OperationMaker:
    """Turns a logged write into its `Write`, with the times and values that placing needs."""

    def __init__(self, tree: CheckpointTree, subagents: Subagents) -> None:
        self._tree = tree
        self._subagents = subagents
        self._thread_id = tree.log.thread_id
        self.values = RunValues(tree.log)

    def operation(self, logged: LoggedWrite) -> Operation:
        if not logged.unsure:
            return self._operation(logged)
        unplaced = LoggedWrite(
            logged.id, logged.checkpoint, logged.task, logged.path, logged.origin, logged.call, logged.run
        )
        return replace(self._operation(unplaced), if_in_state=self._operation(logged).write)

    def _operation(self, logged: LoggedWrite) -> Operation:
        tree, checkpoint, task, run, call = self._tree, logged.checkpoint, logged.task, logged.run, logged.call
        after = tree.after(checkpoint, task) if task else checkpoint
        main = tree.in_main_agent(checkpoint)
        shown = after if main is checkpoint else main and tree.after(main)
        step = step_saved_at_exit(task) if main is checkpoint else None
        # What the first checkpoint after a cut only stores was made at some step that is gone.
        lost_steps = checkpoint.parent_id or checkpoint.compaction
        undated = task is None and run is not None and bool(lost_steps) and tree.is_cut(checkpoint)
        if step is None and main and main.step is not None and not undated:
            step = main.step + (1 if task or main is not checkpoint else 0) + (1 if call and not run else 0)
        ran = run.ran if run else call.current if call else None
        proposed = call.proposed.args.get("file_path") if call else logged.path
        in_state = logged.key is not None
        write = Write(
            thread_id=self._thread_id,
            tool_call_id=call.proposed.id if call else None,
            tool=ran.name if ran else None,
            path=logged.path,
            outcome=run.outcome if run else "not_run" if call else "ok",
            backend="state" if in_state else None,
            evidence=logged.evidence,
            subagent=logged.subagent or self._subagents.name(checkpoint.ns),
            origin=logged.origin,
            route=_route_to_state(logged),
            address=StateAddress(self._thread_id, logged.key) if logged.key is not None else None,
            arguments=ran.args if ran else {},
            result=run.text if run else call.notice if call else None,
            at=(after or checkpoint).created_at,
            before=logged.before,
            after=logged.after,
            id=logged.id,
            checkpoint_id=checkpoint.checkpoint_id,
            checkpoint_ns=checkpoint.ns,
            task_id=task.id if task else None,
            step=step,
            shown_at=shown.checkpoint_id if shown else None,
            message_id=call.message.id if call else None,
            proposed_path=proposed if isinstance(proposed, str) and proposed != logged.path else None,
            removed=logged.removed,
            lost=logged.lost,
            reasons=(_state_reason(logged),) if in_state else (),
            raised=run is not None and run.raised,
            cut_by_route=_is_cut(logged),
        )
        # The first checkpoint of a run with exit durability is a stub, made when the run ends.
        saved_at_exit = step_saved_at_exit(task) is not None
        start = checkpoint if task else tree.log.by_id.get(checkpoint.parent_id or "")
        earliest = start.created_at if start and start.source else None
        unreadable = any(problem.kind == "unreadable" for problem in checkpoint.problems)
        with_metadata = after if saved_at_exit and after else checkpoint
        return Operation(
            write,
            "" if logged.path is None else normalise(logged.path),
            self.values.at(with_metadata),
            earliest,
            single_step=task is not None and after is not None and not saved_at_exit,
            outside_state=task is not None and write.outcome == "ok" and not in_state and not unreadable,
            turn=after.checkpoint_id
            if after and (saved_at_exit or not task)
            else tree.turns[(main or checkpoint).checkpoint_id],
            withheld_user=user_of(with_metadata.metadata) if self.values.may_be_stale(with_metadata) else None,
            root_unknown=logged.root_unknown,
        )


def _route_to_state(logged: LoggedWrite) -> Route | None:
    if logged.key is None or logged.path is None or (logged.origin != "call" and logged.key == logged.path):
        return None
    path = normalise(logged.path)
    if _is_cut(logged):
        return Route(path.removesuffix(logged.key[1:]), "state")
    return Route("/" if logged.key == logged.path else path.removesuffix(logged.key.rstrip("/")) + "/", "state")


def _is_cut(logged: LoggedWrite) -> bool:
    return (
        logged.key is not None and logged.key != logged.path and logged.key not in ("/", *suffixes(logged.path or ""))
    )


def _state_reason(logged: LoggedWrite) -> Reason:
    if logged.evidence == "matched":
        return Reason("fits_thread_file")
    return Reason("in_checkpoint", checkpoint_id=logged.checkpoint.checkpoint_id)


def _branches(tree: CheckpointTree, writes: Sequence[LoggedWrite], ops: Sequence[Operation]) -> Iterator[Branch]:
    tips = [it for it in tree.agents[ROOT] if not tree.children.get(it.checkpoint_id)]
    starts = [(tree.in_main_agent(logged.checkpoint), op.write) for logged, op in zip(writes, ops, strict=True)]
    for tip in reversed(tips):
        following = {parent.checkpoint_id: child for parent, child in pairwise(tree.log.ancestry(tip.checkpoint_id))}
        ids = frozenset(
            write.id
            for start, write in starts
            if start is None or start is tip or _passes(write, start, following.get(start.checkpoint_id))
        )
        yield Branch(tip.checkpoint_id, tip.step, tip.created_at, ids, tip.checkpoint_id == tree.log.head)


def _passes(write: Write, start: Checkpoint, child: Checkpoint | None) -> bool:
    """Whether a write made from `start` belongs to the branch that goes on with `child`."""
    if child is None:
        return False
    if write.shown_at in (None, start.checkpoint_id, child.checkpoint_id):
        return True
    return continues(child) and write.origin != "update_state"
