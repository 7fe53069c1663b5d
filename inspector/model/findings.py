"""What the doctor finds."""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from inspector.model.address import StateAddress
from inspector.model.advice import Advice, advice_for, all_advice
from inspector.model.cleanup import Selection
from inspector.model.finding_messages import finding_message
from inspector.model.store import Namespace
from inspector.model.subjects import Moment, Subject, address_of

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

MOST_UNFOLDED = 10
"""More findings of one kind than this are shown as one line, until the user opens it."""

THREAD = "\ufffc"
"""Stands for a lead's thread in its label."""

Need = Literal[
    "checkpoints", "store", "workspace", "texts", "expiry", "tables", "vectors", "given routes", "routes", "users"
]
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
class SourceFault:
    """A fault that only one kind of database can have. Its adapter finds it, and words it."""

    code: str
    severity: Severity
    message: str
    advice: Advice
    thread_id: str | None = None
    namespace: Namespace | None = None
    key: str | None = None
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault that the doctor found. `fields` are the facts of this case, and `detail` tells like cases apart."""

    code: str
    severity: Severity
    fields: Mapping[str, Any] = field(hash=False)
    thread_id: str | None = None
    namespace: Namespace | None = None
    key: str | None = None
    path: str | None = None
    evidence: tuple[Link, ...] = ()
    detail: str = ""
    removable: Selection | None = None
    """What a clean-up could delete to put it right."""
    dismissed: bool = False
    source_fault: SourceFault | None = None
    """Set if a source found it, and not one of the doctor's checks."""

    @property
    def message(self) -> str:
        """This case, in a sentence."""
        return self.source_fault.message if self.source_fault else finding_message(self.code, self.fields)

    @property
    def advice(self) -> Advice:
        """The cause and the fix."""
        return self.source_fault.advice if self.source_fault else advice_for(self.code)

    @property
    def identity(self) -> Hashable:
        """What `id` is made from, which is far quicker to get."""
        return self.code, self.namespace, self.key, self.path, self.detail or self.thread_id

    @property
    def id(self) -> str:
        """The same from one examination to the next."""
        return hashlib.sha256(ascii(self.identity).encode()).hexdigest()[:12]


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
    """An examination's result, or a part of it. `skipped` says what couldn't be checked."""

    findings: tuple[Finding, ...] = ()
    skipped: tuple[str, ...] = ()
    coverage: Coverage | None = None
    """In the last part of a whole examination."""


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """The gravest first, and those of one kind together."""
    return [finding for group in by_kind(findings) for finding in group]


def by_kind(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Those with the same severity and code, the gravest first."""
    groups: dict[tuple[Severity, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.severity, finding.code].append(finding)
    rank = {code: number for number, code in enumerate(all_advice())}
    kinds = sorted(groups, key=lambda it: (SEVERITIES.index(it[0]), rank.get(it[1], len(rank)), it[1]))
    return [groups[kind] for kind in kinds]
