"""The position in words, and the moves that several views offer: to a step, a turn, a branch or a subagent."""

from PySide6.QtCore import QCoreApplication

from inspector.model.outline import Outline, SubagentRun, ThreadTurn
from inspector.model.subjects import Moment, TreeComparison
from inspector.ui.shell import Shell
from inspector.ui.state import WindowState


def turn_name(turn: ThreadTurn) -> str:
    """The prompt or edit that began it."""
    if turn.kind == "update":
        return QCoreApplication.translate("position", "Edit of {0}").format(
            turn.text or QCoreApplication.translate("position", "the state")
        )
    prompt = turn.text or QCoreApplication.translate("position", "No prompt")
    return QCoreApplication.translate("position", "Again: {0}").format(prompt) if turn.kind == "fork" else prompt


def turn_title(turn: ThreadTurn) -> str:
    return QCoreApplication.translate("position", "Turn {0}: {1}").format(turn.number, turn_name(turn))


def branch_names(outline: Outline) -> dict[str | None, str]:
    """By tip, with None for the head's. Branches that began alike are numbered, oldest first."""
    alike: dict[str, list[str]] = {}
    for tip, turn in sorted(outline.branches.items()):
        alike.setdefault(turn_name(outline.turns[turn]), []).append(tip)
    names = {
        tip: f"{name} ({number})" if tips[1:] else name
        for name, tips in alike.items()
        for number, tip in enumerate(tips, 1)
    }
    return {None if tip == outline.head else tip: names[tip] for tip in outline.branches}


def branch_name(state: WindowState) -> str:
    """Of the position. It is empty in a thread with no forks."""
    outline = state.outline.value
    return branch_names(outline).get(state.branch.value, "") if outline and len(outline.branches) > 1 else ""


def step_title(outline: Outline, checkpoint_id: str) -> str:
    number = outline.checkpoints[checkpoint_id].step
    return QCoreApplication.translate("position", "Step {0}").format("?" if number is None else number)


def subagent_name(run: SubagentRun) -> str:
    return run.name or QCoreApplication.translate("position", "subagent")


def show_step(shell: Shell, outline: Outline, checkpoint_id: str) -> None:
    """Go to a step, and show what it changed."""
    before, after = (Moment(outline.thread_id, it) for it in (outline.checkpoints[checkpoint_id].before, checkpoint_id))
    run = outline.subagent_at(checkpoint_id)
    title = " · ".join(filter(None, (step_title(outline, checkpoint_id), run and subagent_name(run))))
    shell.go(after, TreeComparison(before, after, title))


def show_turn(shell: Shell, turn: ThreadTurn | None = None) -> None:
    """Go to the end of a turn, or of the position's, and show what it changed."""
    state = shell.state
    outline, moment, found = state.outline.value, state.moment.value, state.thread_writes.value
    if outline is None or moment is None or (turn := turn or outline.turn_at(moment.checkpoint_id)) is None:
        return
    last = outline.end_of(turn, state.branch.value)
    # No checkpoint holds the writes of a step that hasn't finished, but the present does.
    is_open = last == outline.head and found and any(it.shown_at is None and not it.lost for it in found.writes)
    end = Moment(moment.thread_id, None if is_open else last)
    shell.go(end, TreeComparison(Moment(moment.thread_id, turn.before), end, turn_title(turn)))


def fold_turn(state: WindowState, turn: ThreadTurn) -> None:
    """Or unfold it, in Steps and the timeline alike."""
    state.folded_turns.set(state.folded_turns.value ^ {turn.id})


def fold_all_turns(state: WindowState) -> None:
    """Or, if any is folded, unfold all."""
    outline = state.outline.value
    state.folded_turns.set(frozenset(outline.turns if outline and not state.folded_turns.value else ()))


def leave_subagent(shell: Shell) -> None:
    """Up to its caller's conversation, at the call that ran it."""
    outline, moment = shell.state.outline.value, shell.state.moment.value
    if outline and moment and (run := outline.subagent_at(moment.checkpoint_id)):
        returned = outline.line(shell.state.branch.value).get(run.caller) if run.returned != run.caller else None
        shell.go(Moment(moment.thread_id, returned or run.returned), call_id=run.call_id)
