"""The events that a sandbox run answers with.

Every text in one may come from the agent, so it is untrusted. Allowed keys are already masked in it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.run.hosts import Host
from inspector.model.run.remedies import Remedy
from inspector.model.writes import Outcome, Write


@dataclass(frozen=True, slots=True)
class Interpreter:
    """`found` tells how it was chosen, such as "the project's .venv"."""

    executable: str
    version: str
    deepagents: str
    found: str
    folders: tuple[str, ...] = ()
    langgraph: str = ""

    @property
    def library(self) -> str:
        """`deepagents` is empty where a plain graph's environment lacks it."""
        return f"deepagents {self.deepagents}" if self.deepagents else f"LangGraph {self.langgraph}"


@dataclass(frozen=True, slots=True)
class Isolation:
    """`label` fits a badge. `detail` says what is protected, or why there is no OS sandbox and how to get one."""

    level: Literal["bubblewrap", "none"]
    label: str
    detail: str
    overlay: bool = False
    """Folders are overlaid, where otherwise they are copied."""
    why_none: str = ""


@dataclass(frozen=True, slots=True)
class Started:
    """Always first. `run_id` addresses the run in the other `api.run` functions."""

    run_id: int
    isolation: Isolation
    thread_id: str


@dataclass(frozen=True, slots=True)
class Ready:
    """The agent has loaded, and this is its route table as read from it. It comes again after a restart.

    A Store route has no namespace if its function couldn't be read. `other_routes` pairs a prefix with the class of
    a custom or remote backend.
    """

    routes: tuple[Route, ...]
    other_routes: tuple[tuple[str, str], ...]
    tools: tuple[str, ...]
    interpreter: Interpreter
    tool_schemas: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By tool, the JSON schema of its arguments."""

    @property
    def readable_routes(self) -> tuple[Route, ...]:
        return tuple(route for route in self.routes if route.backend != "store" or route.namespace)


@dataclass(frozen=True, slots=True)
class Called:
    """A call has ended, be it a read or a write. Its `Wrote` events follow. `sha256` is of a file that was read."""

    thread_id: str
    tool_call_id: str
    tool: str
    arguments: Mapping[str, Any]
    outcome: Outcome
    result: str
    subagent: str | None = None
    sha256: str | None = None


@dataclass(frozen=True, slots=True)
class Wrote:
    """A write seen at the storage, or a file tool's call that changed nothing (see its `outcome`)."""

    write: Write


@dataclass(frozen=True, slots=True)
class Said:
    """The next piece of a real model's reply. Pieces with the same `message_id` join up."""

    thread_id: str
    message_id: str
    text: str
    subagent: str | None = None


@dataclass(frozen=True, slots=True)
class Logged:
    """What the agent printed."""

    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Printed:
    """The next piece of a recorded program's output. It may end in the middle of a line, as a prompt does."""

    text: str


@dataclass(frozen=True, slots=True)
class InputWanted:
    """A recorded program has called `input()`."""


@dataclass(frozen=True, slots=True)
class Kept:
    """What the run did is in this folder, which opens as a source."""

    folder: str


@dataclass(frozen=True, slots=True)
class Notice:
    """One sentence from the sandbox that the user should see."""

    message: str


@dataclass(frozen=True, slots=True)
class Refused:
    """The code tried to reach a host that the user hasn't allowed."""

    host: Host

    @property
    def message(self) -> str:
        return tr(
            "The sandbox stopped a connection to {0}. To let it through, allow that host (--allow-host {0})."
        ).format(self.host)


@dataclass(frozen=True, slots=True)
class ApprovalNeeded:
    """The run waits for `decide`. `write` foretells the call: its route, address, `before` and `after`."""

    approval_id: int
    write: Write
    allowed: tuple[str, ...]
    description: str


@dataclass(frozen=True, slots=True)
class Checked:
    """The result of a call's `expect`."""

    tool_call_id: str
    tool: str
    path: str | None
    expected: str
    actual: str
    met: bool
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    """A recorded write beside its replay. `moved` is None where the record doesn't tell the original's place."""

    original: Write | None
    replayed: Write | None
    moved: bool | None


@dataclass(frozen=True, slots=True)
class Compared:
    """What if: both timelines of a replay, in the original's order."""

    pairs: tuple[Pair, ...]


@dataclass(frozen=True, slots=True)
class Idle:
    """All that was asked is done, and a run with `stay_alive` waits for more."""


@dataclass(frozen=True, slots=True)
class Failed:
    """`message` is one sentence, and `details` the agent's traceback or last output. `Finished` follows if fatal."""

    message: str
    details: str = ""
    fatal: bool = True
    remedies: tuple[Remedy, ...] = ()
    """The ways out, which `message` also words."""


@dataclass(frozen=True, slots=True)
class Finished:
    """Always last, unless the run is stopped. `unmet` counts the `expect`s that failed."""

    failed: bool
    unmet: int
    status: int | None = None
    """A recorded program's exit status. None if it was stopped, or never started."""


RunEvent = (
    Started
    | Ready
    | Called
    | Wrote
    | Said
    | Logged
    | Printed
    | InputWanted
    | Kept
    | Notice
    | Refused
    | ApprovalNeeded
    | Checked
    | Compared
    | Idle
    | Failed
    | Finished
)
