"""The tool calls that a scripted model makes, and for whom."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from inspector.model.routes import Route
from inspector.model.users import USER_KEYS, user_of

LAB_PREFIX = "lab/"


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
        known = {"thread_id": self.thread, "assistant_id": self.assistant_id}
        known |= dict.fromkeys(USER_KEYS, self.user or user_of(self.context))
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

    @property
    def in_lab(self) -> bool:
        return self.name.startswith(LAB_PREFIX)
