"""The shape of a thread: its turns, branches and subagents, and where each checkpoint stands in them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple


class ThreadTurn(NamedTuple):
    """A run of the main agent, or an edit of its state. `id` is its first checkpoint.

    `text` is the prompt or, for an `update`, what it changed. `number` counts along its own branch. What it changed
    lies between the checkpoints `before` and `last`.
    """

    id: str
    number: int
    kind: Literal["input", "update", "fork"]
    text: str
    before: str
    last: str


class Standing(NamedTuple):
    """Where a checkpoint stands. `main` is the outermost graph's checkpoint from which it was reached, or itself.

    `next` is the checkpoint that shows the effect of its tasks.
    """

    parent: str | None
    next: str | None
    main: str
    turn: str
    step: int | None
    ns: str


class SubagentRun(NamedTuple):
    """A subagent that kept checkpoints. It ran from `caller` to `last`, and its caller went on at `returned`."""

    ns: str
    name: str
    call_id: str | None
    caller: str
    returned: str
    last: str


@dataclass(frozen=True)
class Outline:
    """`branches` maps each tip to the turn that began its branch. The head comes first, and then the newest."""

    thread_id: str
    head: str
    checkpoints: Mapping[str, Standing]
    turns: Mapping[str, ThreadTurn]
    branches: Mapping[str, str]
    subagents: tuple[SubagentRun, ...]

    def line(self, checkpoint_id: str) -> set[str]:
        """The checkpoint and its ancestors."""
        found: set[str] = set()
        at: str | None = checkpoint_id
        while at is not None and at in self.checkpoints and at not in found:
            found.add(at)
            at = self.checkpoints[at].parent
        return found

    def branch_at(self, checkpoint_id: str | None, preferred: str | None = None) -> str | None:
        """The tip of a branch with this checkpoint, or None for the head's. A shared step stays on `preferred`."""
        if checkpoint_id is None or checkpoint_id not in self.checkpoints:
            return None
        here = self.checkpoints[checkpoint_id]
        # A subagent belongs to the branches that took up its work, and not to all that pass its caller.
        main = here.main if here.main == checkpoint_id else self.checkpoints[here.main].next or here.main
        tips = [preferred, *self.branches] if preferred and preferred in self.branches else self.branches
        tip = next((tip for tip in tips if main in self.line(tip)), None)
        return None if tip == self.head else tip

    def turn_at(self, checkpoint_id: str | None) -> ThreadTurn | None:
        here = self.checkpoints.get(checkpoint_id or self.head)
        return self.turns[here.turn] if here else None

    def subagent_at(self, checkpoint_id: str | None) -> SubagentRun | None:
        here = self.checkpoints.get(checkpoint_id or "")
        around = [it for it in self.subagents if here and f"{here.ns}|".startswith(f"{it.ns}|")]
        return max(around, key=lambda run: len(run.ns), default=None)

    def subagents_by_call(self, checkpoint_id: str | None) -> dict[str, SubagentRun]:
        """Those that the conversation at this checkpoint has called. Call ids can repeat on other branches."""
        at = checkpoint_id or self.head
        line = self.line(at)
        mains = self.line(self.checkpoints[at].main) if at in self.checkpoints else line
        called = (it for it in self.subagents if it.caller in line or self.checkpoints[it.caller].main in mains)
        return {run.call_id: run for run in called if run.call_id}
