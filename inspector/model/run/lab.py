"""The results of the storage lab."""

from dataclasses import dataclass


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
