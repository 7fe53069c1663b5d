"""What the examination hands to a check: the sources, one thread, all threads, a text, a namespace or a workspace."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from inspector.analysis.context.origins import LoadedFile, LoadingThread
from inspector.analysis.context.skills import Skill
from inspector.analysis.doctor.exchanges import Exchange
from inspector.analysis.doctor.listings import ShownListing
from inspector.analysis.writes.records.claims import Authorship
from inspector.analysis.writes.thread_summary import ThreadSummary
from inspector.model.address import Address
from inspector.model.files import Snapshot
from inspector.model.ownership import Ownership
from inspector.model.replay import LearnedRoute
from inspector.model.routes import Route
from inspector.model.store import Namespace, NamespaceCount
from inspector.model.threads import Checkpoint, ThreadLog
from inspector.model.writes import Write
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints, Store, Workspace

Shape = Literal["file", "made as file", "bad base64", "record", "bad content"]


class Setup(NamedTuple):
    """What is known before any thread or item is read."""

    sources: Sources
    given: Sequence[Route]
    counts: Sequence[NamespaceCount]


class ExaminedThread(NamedTuple):
    """`lineage` leads from the oldest checkpoint to the head. `writes` is empty where none can have been lost."""

    checkpoints: Checkpoints
    log: ThreadLog
    head: Snapshot
    lineage: Sequence[Checkpoint]
    exchanges: Sequence[Exchange]
    writes: Sequence[Write]
    skipped: list[str]


class ThreadFiles(NamedTuple):
    """`present` are a thread's own files, and `sought` the paths that it listed or failed to read.

    Each has the checkpoint of the last such call. That is empty for a file that no call on its path wrote.
    """

    present: Mapping[str, str]
    sought: Mapping[str, str]


class ThreadLoads(NamedTuple):
    """The memory files and skills that a thread's agent loaded, and when. It `keeps` them for its later turns."""

    thread: LoadingThread
    at: datetime | None
    files: tuple[LoadedFile, ...]
    asks_memory: bool
    asks_skills: bool
    keeps: bool
    other_skills: frozenset[Skill]
    """Those that its subagents loaded."""

    def paths(self, kind: str) -> list[str]:
        return [file.path for file in self.files if file.kind == kind]


@dataclass
class AllThreads:
    """What is kept of each thread, and the routes that follow. `placed` has those that wrote outside their state."""

    sources: Sources
    given: Sequence[Route]
    routes: Sequence[Route]
    skipped: list[str]
    table: Sequence[LearnedRoute] = ()
    files: dict[str, ThreadFiles] = field(default_factory=dict)
    loaded: list[ThreadLoads] = field(default_factory=list)
    listings: list[ShownListing] = field(default_factory=list)
    secret_fields: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    placed: Sequence[tuple[ThreadSummary, Sequence[Write]]] = ()
    records: Authorship = field(default_factory=Authorship)
    owners: Ownership = field(default_factory=Ownership)

    @property
    def writes(self) -> list[Write]:
        """The placed writes that succeeded."""
        return [write for _, writes in self.placed for write in writes if write.outcome == "ok"]


class ExaminedText(NamedTuple):
    """Of a Store item or a workspace file. `is_memory` says that it may go back into a prompt."""

    address: Address
    text: str
    is_memory: bool


class ExaminedItem(NamedTuple):
    """`digest` stands for its text, if that is long enough to compare."""

    key: str
    size: int
    shape: Shape
    is_overflow: bool
    digest: bytes | None


class ExaminedNamespace(NamedTuple):
    """`prefixes` are those of the routes that lead here. `searched_from` is a namespace of files above this one."""

    store: Store
    routes: Sequence[Route]
    namespace: Namespace
    prefixes: tuple[str, ...]
    items: Sequence[ExaminedItem]
    holds_files: bool
    searched_from: Namespace | None


class ExaminedWorkspace(NamedTuple):
    """`prefixes` are those of the routes that lead here. `files` has each file's size, by path."""

    workspace: Workspace
    prefixes: tuple[str, ...]
    files: Mapping[str, int]
