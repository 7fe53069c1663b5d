"""All that one thread's own record tells about its writes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from inspector.analysis.writes.calls import CallResult, RecordedCall, read_calls
from inspector.analysis.writes.drafts import WriteDraft
from inspector.analysis.writes.overflow import add_overflow, tells_of_overflow
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.state_changes import Ledger
from inspector.analysis.writes.subagents import Subagents
from inspector.analysis.writes.thread_record import Act, ThreadRecord
from inspector.analysis.writes.tree import CheckpointTree, continues, piled_step
from inspector.analysis.writes.users import RunValues, user_of
from inspector.model.address import StateAddress
from inspector.model.language import tr
from inspector.model.replay import Branch
from inspector.model.routes import Route, normalise
from inspector.model.threads import ROOT, Checkpoint, ThreadLog
from inspector.model.writes import FILE_TOOLS, Reason, Write


def is_uneventful(log: ThreadLog) -> bool:
    """Many times quicker than `read_record`, and true only if that would find no write unplaced, and none undone."""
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


def read_record(log: ThreadLog, last_summary: str | None = None) -> ThreadRecord:
    """`last_summary` is the file that the head's state names, for a thread whose write rows may be gone."""
    tree = CheckpointTree(log)
    calls = read_calls(tree, with_malformed=True)
    subagents = Subagents(tree, calls)
    drafts = Ledger(tree, subagents, (draft for call in calls for draft in _drafts(call, FILE_TOOLS))).drafts
    add_overflow(tree, drafts, last_summary)
    drafts.sort(key=_Order(log))
    finish = _Finisher(tree, subagents)
    acts = tuple(map(finish.act, drafts))
    reads = (draft for call in calls for draft in _drafts(call, ("read_file",)) if draft.run)
    return ThreadRecord(
        log.thread_id,
        log.head,
        acts,
        tuple(act for act in map(finish.act, reads) if act.write.outcome == "ok"),
        tuple(_branches(tree, drafts, acts)),
        log.problems,
        finish.values.at(log.by_id[log.head]),
    )


def _drafts(call: RecordedCall, tools: Sequence[str]) -> Iterator[WriteDraft]:
    for number, run in enumerate(call.runs or ([] if call.inherited else [None])):
        ran = run.ran if run else call.current
        path = ran.args.get("file_path")
        # Plenty of other tools are called `delete`.
        if ran.name in tools and (ran.name != "delete" or path is not None):
            where: CallResult | RecordedCall = run or call
            draft_id = f"{call.id}+{number}" if number else call.id
            yield WriteDraft(
                draft_id, where.checkpoint, where.task, path if isinstance(path, str) else None, "call", call, run
            )


class _Order:
    def __init__(self, log: ThreadLog) -> None:
        self._checkpoints = {it.checkpoint_id: number for number, it in enumerate(log.checkpoints)}
        self._tasks = {id(task): number for it in log.checkpoints for number, task in enumerate(it.tasks)}

    def __call__(self, draft: WriteDraft) -> tuple[int, int]:
        return self._checkpoints[draft.checkpoint.checkpoint_id], self._tasks.get(id(draft.task), -1)


class _Finisher:
    def __init__(self, tree: CheckpointTree, subagents: Subagents) -> None:
        self._tree = tree
        self._subagents = subagents
        self._thread_id = tree.log.thread_id
        self.values = RunValues(tree.log)

    def act(self, draft: WriteDraft) -> Act:
        if not draft.unsure:
            return self._act(draft)
        unplaced = WriteDraft(draft.id, draft.checkpoint, draft.task, draft.path, draft.origin, draft.call, draft.run)
        return replace(self._act(unplaced), if_in_state=self._act(draft).write)

    def _act(self, draft: WriteDraft) -> Act:
        tree, checkpoint, task, run, call = self._tree, draft.checkpoint, draft.task, draft.run, draft.call
        after = tree.after(checkpoint, task) if task else checkpoint
        main = tree.in_main_agent(checkpoint)
        shown = after if main is checkpoint else main and tree.after(main)
        step = piled_step(task) if main is checkpoint else None
        # What the first checkpoint after a cut only stores was made at some step that is gone.
        undated = task is None and checkpoint.parent_id is not None and tree.is_cut(checkpoint) and run is not None
        if step is None and main and main.step is not None and not undated:
            step = main.step + (1 if task or main is not checkpoint else 0) + (1 if call and not run else 0)
        ran = run.ran if run else call.current if call else None
        proposed = call.proposed.args.get("file_path") if call else draft.path
        in_state = draft.key is not None
        write = Write(
            thread_id=self._thread_id,
            tool_call_id=call.proposed.id if call else None,
            tool=ran.name if ran else None,
            path=draft.path,
            outcome=run.outcome if run else "not_run" if call else "ok",
            backend="state" if in_state else None,
            evidence=draft.evidence,
            subagent=draft.subagent or self._subagents.name(checkpoint.ns),
            origin=draft.origin,
            route=_route_to_state(draft),
            address=StateAddress(self._thread_id, draft.key) if draft.key is not None else None,
            arguments=ran.args if ran else {},
            result=run.text if run else call.notice if call else None,
            at=(after or checkpoint).created_at,
            before=draft.before,
            after=draft.after,
            id=draft.id,
            checkpoint_id=checkpoint.checkpoint_id,
            checkpoint_ns=checkpoint.ns,
            task_id=task.id if task else None,
            step=step,
            shown_at=shown.checkpoint_id if shown else None,
            message_id=call.message.id if call else None,
            proposed_path=proposed if isinstance(proposed, str) and proposed != draft.path else None,
            removed=draft.removed,
            lost=draft.lost,
            reasons=(_state_reason(draft),) if in_state else (),
            raised=run is not None and run.raised,
            cut_by_route=_is_cut(draft),
        )
        # The first checkpoint of a run with exit durability is a stub, made when the run ends.
        piled = piled_step(task) is not None
        start = checkpoint if task else tree.log.by_id.get(checkpoint.parent_id or "")
        earliest = start.created_at if start and start.source else None
        unreadable = any(problem.kind == "unreadable" for problem in checkpoint.problems)
        with_metadata = after if piled and after else checkpoint
        return Act(
            write,
            "" if draft.path is None else normalise(draft.path),
            self.values.at(with_metadata),
            earliest,
            prompt=task is not None and after is not None and not piled,
            outside_state=task is not None and write.outcome == "ok" and not in_state and not unreadable,
            turn=after.checkpoint_id
            if after and (piled or not task)
            else tree.turns[(main or checkpoint).checkpoint_id],
            withheld_user=user_of(with_metadata.metadata) if self.values.may_be_stale(with_metadata) else None,
            root_unknown=draft.root_unknown,
        )


def _route_to_state(draft: WriteDraft) -> Route | None:
    if draft.key is None or draft.path is None or (draft.origin != "call" and draft.key == draft.path):
        return None
    path = normalise(draft.path)
    if _is_cut(draft):
        return Route(path.removesuffix(draft.key[1:]), "state")
    return Route("/" if draft.key == draft.path else path.removesuffix(draft.key.rstrip("/")) + "/", "state")


def _is_cut(draft: WriteDraft) -> bool:
    return draft.key is not None and draft.key != draft.path and draft.key not in ("/", *suffixes(draft.path or ""))


def _state_reason(draft: WriteDraft) -> Reason:
    if draft.evidence == "matched":
        detail = tr("The write rows are gone, so the call was replayed")
        return Reason("supports", tr("A thread file fits the call"), detail)
    detail = tr("Saved with {0}").format(draft.checkpoint.checkpoint_id)
    return Reason("supports", tr("The checkpoint holds the write"), detail)


def _branches(tree: CheckpointTree, drafts: Sequence[WriteDraft], acts: Sequence[Act]) -> Iterator[Branch]:
    tips = [it for it in tree.agents[ROOT] if not tree.children.get(it.checkpoint_id)]
    starts = [(tree.in_main_agent(draft.checkpoint), act.write) for draft, act in zip(drafts, acts, strict=True)]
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
