"""The write: who made which call, on what path, through which route, landing where, changing what."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from inspector.model.address import Address
from inspector.model.evidence import Reason
from inspector.model.files import ChangeKind
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.store import Namespace

FILE_TOOLS = ("write_file", "edit_file", "delete")

Outcome = Literal["ok", "error", "refused", "not_run"]
Backend = Literal["state", "store", "disk", "other"]
Evidence = Literal["observed", "recorded", "matched", "routed", "unknown"]
Origin = Literal["call", "input", "update_state", "eviction", "summary", "subagent", "import", "outside", "other"]


@dataclass(frozen=True, slots=True)
class Version:
    """An entry's bytes at some moment. `data` is None if it didn't exist, or if `certainty` is `unknown`."""

    data: bytes | None
    certainty: Literal["known", "rebuilt", "unknown"] = "known"


UNKNOWN = Version(None, "unknown")
ABSENT = Version(None)


@dataclass(frozen=True, slots=True)
class Loss:
    """Why a write that succeeded didn't last. `undone_by` is the id of the write that undid it, if one did."""

    kind: Literal["race", "stale_copy", "not_returned", "abandoned"]
    path: str
    undone_by: str | None = None

    @property
    def message(self) -> str:
        return {
            "race": tr("Another write to {0} in the same step won."),
            "stale_copy": tr("A task of the same step handed back its older copy of {0}."),
            "not_returned": tr("A subagent's delete doesn't reach its parent, which still has the file."),
            "abandoned": tr("Its step never finished, and the thread went on without it."),
        }[self.kind].format(self.path)


@dataclass(frozen=True, slots=True)
class Write:
    """One call and one place that it changed. A thread's log and a sandbox run both give these.

    `path` is the argument that the call ran with, not normalised. A Store record has none.
    `address` is where it landed, when that is known in full. `origin` is `outside` for an attempt to write beyond the
    workspace, and `subagent` for a file that a subagent handed back with no recorded call behind it. A call that isn't
    `ok` has the place it was heading for.
    """

    thread_id: str | None
    tool_call_id: str | None
    tool: str | None
    path: str | None
    outcome: Outcome
    backend: Backend | None
    evidence: Evidence
    namespace: Namespace | None = None
    key: str | None = None
    subagent: str | None = None
    origin: Origin = "call"
    route: Route | None = None
    address: Address | None = None
    arguments: Mapping[str, Any] = field(default_factory=dict)
    result: str | None = None
    at: datetime | None = None
    before: Version = UNKNOWN
    after: Version = UNKNOWN
    id: str = ""
    """Unique within the thread, and the same after the thread has grown."""
    checkpoint_id: str | None = None
    """The checkpoint that the call ran from, in the agent `checkpoint_ns`."""
    checkpoint_ns: str = ""
    task_id: str | None = None
    step: int | None = None
    """The main agent's step. For a subagent's write, the step that ran the subagent."""
    shown_at: str | None = None
    """The main agent's first checkpoint after the write. None while the step is unfinished."""
    message_id: str | None = None
    proposed_path: str | None = None
    """The path that the model asked for, if a reviewer changed it."""
    removed: tuple[str, ...] = ()
    """The thread files that a delete removed."""
    lost: Loss | None = None
    candidates: tuple[Address, ...] = ()
    """Places that fit, when none is claimed."""
    reasons: tuple[Reason, ...] = ()
    raised: bool = False
    """The tool raised an exception, which stopped the run. `result` is that exception."""
    cut_by_route: bool = False
    """A route with no last slash took the path by its letters alone, and cut it there or doubled its slash."""
    node: str | None = None
    """The graph node that was running, where that is known."""

    @property
    def target(self) -> str:
        """What to call the thing written: its path or, for a record, its key."""
        return self.path or self.key or next((it.path for it in self.candidates), "")

    @property
    def change(self) -> ChangeKind | None:
        """None if the call changed nothing. An earlier version that can't be known counts as `modified`."""
        if self.outcome != "ok":
            return None
        if self.tool == "delete" or self.after == ABSENT:
            return "deleted"
        return "added" if self.before.data is None and self.before.certainty != "unknown" else "modified"


@dataclass(frozen=True, slots=True)
class OwnChange:
    """A change made through the inspector. `id` is the one that `undo` takes."""

    id: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Authored:
    """Who put a record as it is now. With none of these, it was put outside any recorded run."""

    write: Write | None = None
    rivals: tuple[Write, ...] = ()
    """Those that fit, where none is claimed."""
    change: OwnChange | None = None
