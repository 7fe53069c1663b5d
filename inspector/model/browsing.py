"""Rows of the window's lists: threads, steps, messages and raw state."""

from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple

from inspector.model.errors import Problem
from inspector.model.page import Page
from inspector.model.thread_list import Thread, ThreadOrder

if TYPE_CHECKING:
    from inspector.model.messages import Message
    from inspector.model.outline import ThreadTurn

ThreadSort = ThreadOrder | Literal["title"]
StepKind = Literal["input", "update", "fork", "asked", "calls", "reply", "results", "failure", "quiet"]
StepStatus = Literal["waiting", "failed", "unreadable"]
StatePath = tuple[str | int, ...]


class ThreadRow(NamedTuple):
    thread: Thread
    title: str | None
    user: str | None
    problem: str | None


class Track(NamedTuple):
    """A step's part of the branch graph: its own lane, lanes that end in it from above, and lanes passing by."""

    lane: int
    joining: tuple[int, ...]
    passing: tuple[int, ...]
    continues: bool


class Step(NamedTuple):
    """A checkpoint, described by what led to it. `status` is about the tasks that ran *from* it."""

    checkpoint_id: str
    number: int | None
    at: datetime | None
    kind: StepKind
    text: str
    agent: str | None
    changes: int
    status: StepStatus | None
    note: str | None
    parent: str | None
    """The nearest listed step that it follows from."""
    is_head: bool
    is_tip: bool
    nodes: tuple[str, ...] = ()
    """The nodes whose writes made it."""
    channels: tuple[str, ...] = ()
    """The state fields that they changed."""


class StepRow(NamedTuple):
    """A row of Steps. A turn's heading stands above its newest `step`, and counts the steps `below` it."""

    step: Step
    turn: "ThreadTurn"
    track: Track
    below: int | None = None
    folded: bool = False

    @property
    def is_heading(self) -> bool:
        return self.below is not None


class Conversation(NamedTuple):
    """Long texts are cut short. `agent` is None for the main agent."""

    messages: "Page[Message]"
    agent: str | None
    problems: tuple[Problem, ...]


class StateRow(NamedTuple):
    """`children` is None for a plain value. A row with no path counts what was left out."""

    path: StatePath
    depth: int
    name: str
    text: str
    children: int | None
    open: bool
