"""What the doctor finds."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from inspector.model.address import StateAddress
from inspector.model.advice import all_advice
from inspector.model.cleanup import Selection
from inspector.model.store import Namespace
from inspector.model.subjects import Moment, Subject, address_of

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

THREAD = "\ufffc"
"""Stands for a lead's thread in its label."""

Stage = Literal["threads", "routes", "store", "disk"]
Need = Literal["checkpoints", "store", "workspace", "texts", "expiry", "tables", "given routes", "routes", "users"]
"""What a check can't do without. `texts` are a Store's or a workspace's, and `tables` a Store's own."""


@dataclass(frozen=True, slots=True)
class Link:
    """Something to look at: a thread at some moment, what the viewer should show, or both."""

    label: str
    subject: Subject | None = None
    moment: Moment | None = None
    thread_title: str | None = None

    @property
    def thread_id(self) -> str | None:
        address = address_of(self.subject)
        in_thread = address.thread_id if isinstance(address, StateAddress) else None
        return self.moment.thread_id if self.moment else in_thread

    def naming(self, thread: str | None) -> str:
        return self.label.replace(THREAD, thread or "")


@dataclass(frozen=True, slots=True)
class Finding:
    """`message` tells this case; the code's `Advice` tells the cause and the fix. `detail` tells like cases apart."""

    code: str
    severity: Severity
    message: str
    thread_id: str | None = None
    namespace: Namespace | None = None
    key: str | None = None
    path: str | None = None
    evidence: tuple[Link, ...] = ()
    detail: str = ""
    removable: Selection | None = None
    """What a clean-up could delete to put it right."""
    dismissed: bool = False

    @property
    def id(self) -> str:
        """The same from one examination to the next."""
        identity = ascii((self.code, self.namespace, self.key, self.path, self.detail or self.thread_id))
        return hashlib.sha256(identity.encode()).hexdigest()[:12]


@dataclass(frozen=True, slots=True)
class Coverage:
    """What an examination covered. A count is None if no such source is open.

    `lacking` has every kind of finding: with None if it was looked for, and otherwise with what that would take.
    """

    threads: int | None
    items: int | None
    files: int | None
    lacking: Mapping[str, Need | None]
    unowned: int = 0
    """The threads that wrote to the Store for a user who isn't known."""


@dataclass(frozen=True, slots=True)
class Report:
    """What turned up since the last part, and how far the examination is. `skipped` says what couldn't be checked."""

    stage: Stage
    done: int = 0
    total: int = 0
    findings: tuple[Finding, ...] = ()
    skipped: tuple[str, ...] = ()
    coverage: Coverage | None = None
    """In the last part of a whole examination."""


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """The gravest first, and those of one kind together."""
    codes = list(all_advice())
    return sorted(findings, key=lambda finding: (SEVERITIES.index(finding.severity), codes.index(finding.code)))
