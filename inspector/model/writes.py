"""The write: who made which call, on what path, through which route, landing where, changing what."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from inspector.model.address import Address
from inspector.model.routes import Route
from inspector.model.store import Namespace

FILE_TOOLS = ("write_file", "edit_file", "delete")

Outcome = Literal["ok", "error", "refused", "not_run"]
Backend = Literal["state", "store", "disk", "other"]
Evidence = Literal["observed", "recorded", "matched", "routed", "unknown"]
Origin = Literal["call", "input", "update_state", "eviction", "summary", "import", "outside", "other"]


@dataclass(frozen=True, slots=True)
class Version:
    """An entry's bytes at some moment. `data` is None if it didn't exist, or if `certainty` is `unknown`."""

    data: bytes | None
    certainty: Literal["known", "rebuilt", "unknown"] = "known"


UNKNOWN = Version(None, "unknown")
ABSENT = Version(None)


@dataclass(frozen=True, slots=True)
class Write:
    """One call and one place that it changed. A thread's record and a sandbox run both give these.

    `path` is the argument that the call ran with, not normalised. `address` is where it landed, when that is
    known in full. `origin` is `outside` for an attempt to write beyond the workspace.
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
