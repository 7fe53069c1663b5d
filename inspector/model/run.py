"""What a sandbox run is asked to do, and the events that it answers with.

Every text in an event may come from the agent, so it is untrusted. Allowed keys are already masked in it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.writes import Outcome, Write

DEFAULT_THREAD = "sandbox"
DEFAULT_ROUTES = (
    Route("/", "state"),
    Route("/memories/", "store", namespace=("users", "{user_id}", "memories")),
    Route("/workspace/", "disk"),
)

# The arguments of the tools that every agent has, for a form. `execute` needs a shell: see `Ready.tools`.
TOOL_ARGUMENTS: Mapping[str, tuple[str, ...]] = {
    "write_file": ("file_path", "content"),
    "edit_file": ("file_path", "old_string", "new_string"),
    "delete": ("file_path",),
    "read_file": ("file_path",),
    "ls": ("path",),
    "glob": ("pattern", "path"),
    "grep": ("pattern", "path"),
    "execute": ("command",),
}


def unprotected_warning() -> str:
    return tr(
        "Without an OS sandbox your agent's code runs with your own rights. Its checkpointer, Store and workspace are"
        " still swapped for scratch ones, but shell commands, subprocesses and native libraries can change any of your"
        " files and reach the network, and all your files can be read."
    )


@dataclass(frozen=True, slots=True)
class Identity:
    """Whom a call runs for. A field that is None, or missing from `context`, falls back to the request's."""

    thread: str | None = None
    context: Mapping[str, Any] = field(default_factory=dict)
    user: str | None = None
    """The authenticated user: `runtime.server_info.user.identity`."""
    assistant_id: str | None = None

    def over(self, base: "Identity") -> "Identity":
        return Identity(
            self.thread or base.thread,
            {**base.context, **self.context},
            self.user or base.user,
            self.assistant_id or base.assistant_id,
        )

    @property
    def values(self) -> dict[str, Any]:
        """What fills a route's placeholders."""
        known = {"thread_id": self.thread, "assistant_id": self.assistant_id, "user": self.user, "user_id": self.user}
        return {name: value for name, value in known.items() if value is not None} | dict(self.context)


@dataclass(frozen=True, slots=True)
class Decision:
    """A reviewer's answer. `arguments` replace the call's for `edit`; `message` tells the model why it's rejected."""

    kind: Literal["approve", "edit", "reject"]
    arguments: Mapping[str, Any] | None = None
    message: str | None = None


@dataclass(frozen=True, slots=True)
class Call:
    """One tool call for the scripted model to make. Only `tool` and `arguments` are needed."""

    tool: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    identity: Identity = Identity()
    expect: str | None = None
    parallel: bool = False
    """Made in the same model message as the call before it."""
    calls: tuple["Call", ...] = ()
    """What the subagent does, if this is a `task` call."""
    decision: Decision | None = None
    """The answer, should the agent pause for approval of this call."""
    restart: bool = False
    """Start a new process first."""
    id: str | None = None
    line: int | None = None
    recorded: Mapping[str, Any] | None = None
    """In a replay, the result that it had. It stands in where the call can't or mustn't run."""


@dataclass(frozen=True, slots=True)
class Permission:
    operations: tuple[str, ...]
    paths: tuple[str, ...]
    mode: str = "deny"


@dataclass(frozen=True, slots=True)
class Script:
    """`routes`, `interrupt_on`, `permissions`, `saver` and `store` shape the built-in agent only."""

    calls: tuple[Call, ...] = ()
    routes: tuple[Route, ...] = ()
    title: str = ""
    description: str = ""
    identity: Identity = Identity()
    interrupt_on: tuple[str, ...] = ()
    permissions: tuple[Permission, ...] = ()
    saver: Literal["memory", "sqlite"] = "memory"
    store: Literal["memory", "sqlite"] = "memory"
    name: str = ""
    """A ready script's name, or the file that it came from."""


@dataclass(frozen=True, slots=True)
class Agent:
    """The user's agent: `attribute` of `target`, which is an absolute file path or a module's name."""

    name: str
    target: str
    attribute: str
    project: str
    """The folder that it runs in, and sees a copy-on-write view of."""
    import_paths: tuple[str, ...] = ()
    env_file: str | None = None
    python: str | None = None
    """None finds the project's interpreter."""


@dataclass(frozen=True, slots=True)
class Interpreter:
    """`found` tells how it was chosen, such as "the project's .venv"."""

    executable: str
    version: str
    deepagents: str
    found: str
    folders: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Model:
    """Who answers prompts: the agent's own model (no fields), `provider:model`, or `name` at an OpenAI-style `url`.

    `key_variable` names the environment variable that holds the key for `url`; naming it allows it.
    """

    name: str | None = None
    url: str | None = None
    key_variable: str | None = None


@dataclass(frozen=True, slots=True)
class Fork:
    """Start from a real thread's messages and files. Calls that were waiting at that checkpoint run again."""

    thread_id: str
    checkpoint_id: str | None = None


@dataclass(frozen=True, slots=True)
class RunRequest:
    """The run forks, replays, plays the script and sends the prompt, in that order. Each is optional."""

    script: Script | None = None
    replay: str | None = None
    """A real thread, whose recorded calls are made again. The run then ends its first work with `Compared`."""
    prompt: str | None = None
    fork: Fork | None = None
    agent: Agent | None = None
    """None runs the built-in agent."""
    routes: tuple[Route, ...] = ()
    """Laid over the script's routes, the replayed thread's, or the user's agent's own, prefix by prefix."""
    replace_routes: bool = False
    """`routes` is the whole table, as when it comes from an editor."""
    identity: Identity = Identity()
    model: Model = Model()
    approvals: Literal["ask", "approve", "reject"] = "ask"
    stay_alive: bool = False
    """Wait at `Idle` for more calls and prompts, where otherwise the run would finish."""
    environment: tuple[str, ...] = field(default=(), repr=False)
    """`NAME` passes that variable on to the agent, and `NAME=VALUE` sets it."""
    allow_env_files: bool = False
    allow_unprotected: bool = False
    """The user has read `unprotected_warning`, and lets their code run where there is no OS sandbox."""
    seconds: float = 300
    """The limit on loading the agent, and on each turn. Waiting for the user doesn't count."""
    memory_mb: int = 4096
    keep_in: str | None = None
    """An empty folder in which the built-in agent leaves checkpoints.sqlite, store.sqlite and workspace/."""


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
class Heartbeat:
    """Nothing happened. It lets the worker's other jobs take their turn."""


@dataclass(frozen=True, slots=True)
class Started:
    """First, apart from heartbeats. `run_id` addresses the run in the other `api.run` functions."""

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
class Notice:
    """One sentence from the sandbox that the user should see."""

    message: str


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


@dataclass(frozen=True, slots=True)
class Finished:
    """Always last, unless the run is stopped. `unmet` counts the `expect`s that failed."""

    failed: bool
    unmet: int


RunEvent = (
    Heartbeat
    | Started
    | Ready
    | Called
    | Wrote
    | Said
    | Logged
    | Notice
    | ApprovalNeeded
    | Checked
    | Compared
    | Idle
    | Failed
    | Finished
)


@dataclass(frozen=True, slots=True)
class LabRead:
    """One file read back. `read` is the SHA-256 of what came back, or None if nothing did."""

    thread_id: str
    path: str
    written: str | None
    read: str | None


@dataclass(frozen=True, slots=True)
class LabResult:
    """A row of the storage lab. `observed` is worked out from `reads`; `problem` says why the run failed."""

    name: str
    title: str
    expected: str
    observed: str
    met: bool
    reads: tuple[LabRead, ...]
    problem: str | None = None
