"""Dividing a thread into turns, and finding its branches and subagents."""

from collections.abc import Iterator, Mapping

from inspector.analysis.steps import agent_of, is_handed_down, step_number
from inspector.analysis.writes.tree import CheckpointTree, continues
from inspector.model.outline import Outline, Standing, SubagentRun, ThreadTurn
from inspector.model.threads import ROOT, TOOLS_NODE, Checkpoint, ThreadLog, nodes_of


def outline_of(log: ThreadLog) -> Outline:
    tree = CheckpointTree(log)
    turns: dict[str, ThreadTurn] = {}
    standings: dict[str, Standing] = {}
    for checkpoint in sorted(log.checkpoints, key=lambda it: it.ns != ROOT):
        here, main = checkpoint.checkpoint_id, tree.in_main_agent(checkpoint) or checkpoint
        parent = log.by_id.get(checkpoint.parent_id or "")
        if main is checkpoint:
            earlier = (
                turns[standings[parent.checkpoint_id].turn] if parent and parent.checkpoint_id in standings else None
            )
            turn = _turn_with(checkpoint, parent, earlier)
            turns[turn.id] = turn
        else:
            turn = turns[standings[main.checkpoint_id].turn]
        after = tree.after(checkpoint)
        standings[here] = Standing(
            checkpoint.parent_id,
            after.checkpoint_id if after else None,
            main.checkpoint_id,
            turn.id,
            step_number(log, checkpoint),
            checkpoint.ns,
            parent.checkpoint_id if parent and not is_handed_down(log, checkpoint) else here,
        )
    return Outline(log.thread_id, log.head, standings, turns, _branches(tree, standings), tuple(_subagents(tree)))


def _turn_with(checkpoint: Checkpoint, parent: Checkpoint | None, earlier: ThreadTurn | None) -> ThreadTurn:
    """The turn so far, up to this checkpoint. `earlier` is its parent's."""
    here = checkpoint.checkpoint_id
    written = [it for task in parent.tasks for it in task.messages] if parent and continues(checkpoint) else []
    prompts = [it.text for it in written or checkpoint.messages if it.role == "human"]
    # With `durability="exit"` a whole run is one checkpoint, and no input is saved before it.
    skips = parent is not None and (checkpoint.step or 0) - (parent.step or 0) > 1
    if earlier and continues(checkpoint) and not (skips and prompts and earlier.text):
        is_unnamed = prompts and not earlier.text and earlier.kind == "input"
        return earlier._replace(last=here, text=prompts[-1] if is_unnamed else earlier.text)
    number, before = earlier.number + 1 if earlier else 1, parent.checkpoint_id if parent else here
    if checkpoint.source == "update":
        changed = [change.path for change in checkpoint.changes] or checkpoint.channels
        return ThreadTurn(here, number, "update", ", ".join(changed), before, here)
    if checkpoint.source == "fork":
        return ThreadTurn(here, number, "fork", earlier.text if earlier else "", before, here)
    if checkpoint.source == "input":
        prompts = [it.text for task in checkpoint.tasks[:1] for it in task.messages if it.role == "human"]
    return ThreadTurn(here, number, "input", prompts[-1] if prompts else "", before, here)


def _branches(tree: CheckpointTree, standings: Mapping[str, Standing]) -> dict[str, str]:
    """A branch begins where it last parts from another."""
    began: dict[str | None, str] = {}
    for checkpoint in tree.agents[ROOT]:
        here, parent = checkpoint.checkpoint_id, checkpoint.parent_id
        parts = parent not in began or len(tree.children[parent]) > 1
        began[here] = standings[here].turn if parts else began[parent]
    tips = [it.checkpoint_id for it in reversed(tree.agents[ROOT]) if not tree.children.get(it.checkpoint_id)]
    return {tip: began[tip] for tip in sorted(tips, key=lambda tip: tip != tree.log.head)}


def _subagents(tree: CheckpointTree) -> Iterator[SubagentRun]:
    for ns, own in tree.agents.items():
        name = agent_of(tree.log, own[0]) if own else None
        if name is None or (caller := tree.started_from(ns)) is None:
            continue
        started_by = ns.removeprefix(caller.ns)
        results = (it.tool_call_id for task in caller.tasks if task.id in started_by for it in task.messages)
        recorded = own[0].metadata.get("lc_tool_call_id")
        call_id = next(filter(None, results), recorded if isinstance(recorded, str) else None)
        call_id = call_id if nodes_of(ns)[-1:] == (TOOLS_NODE,) else None
        returned = tree.after(caller) or caller
        yield SubagentRun(ns, name, call_id, caller.checkpoint_id, returned.checkpoint_id, own[-1].checkpoint_id)
