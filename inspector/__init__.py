"""Look into a deepagents agent's threads, files and Store, and put them right. See docs/python-api.md.

    with inspector.open("checkpoints.sqlite", "store.sqlite") as memory:
        for thread in memory.threads():
            print(thread.thread_id, list(memory.files(thread.thread_id).files))

Only the names in `__all__` are public. Each is imported on first use, so that commands start quickly.
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from inspector.api.cleanup.compacting import CompactionPlan
    from inspector.api.cleanup.copying import CopyPlan
    from inspector.api.cleanup.editing import EditPlan
    from inspector.api.cleanup.embedding import EmbedPlan
    from inspector.api.cleanup.erasing import ErasurePlan
    from inspector.api.cleanup.plans import DeletionPlan, TtlPlan, UndoPlan
    from inspector.api.public import Inspector, open
    from inspector.api.running import RunResult
    from inspector.formats.json_forms import to_json
    from inspector.model.activity import ActivityEntry
    from inspector.model.cleanup import Candidate, Change, ChangeHistory, Copy, LongLock, Outcome, Skipped
    from inspector.model.cleanup_rule import CleanupRule
    from inspector.model.compaction import CompactedThread, Compaction, SkippedThread
    from inspector.model.context import ContextPart, ModelContext
    from inspector.model.copying import CopyOutcome, CopyRow, ItemDifference
    from inspector.model.diff import FilePatch
    from inspector.model.editing import RacedError
    from inspector.model.erasure import ErasureOutcome, ErasureRow, UserTrace
    from inspector.model.errors import (
        BadInputError,
        EncryptionError,
        InspectorError,
        NotFoundError,
        Problem,
        SourceError,
    )
    from inspector.model.export import Exported
    from inspector.model.files import File, FileChange, Snapshot
    from inspector.model.findings import Finding, Report
    from inspector.model.messages import Message, ToolCall
    from inspector.model.ownership import User
    from inspector.model.progress import Progress, reporting_to
    from inspector.model.projects import Graph, Offer, OpenedPlace, Project
    from inspector.model.recall import Embedder, EmbedderError, EmbedRow, ModelCheck, NearDuplicates, Recall, Recalled
    from inspector.model.results import Results
    from inspector.model.rows import BlamedLine, SearchHit, StorageRow
    from inspector.model.run.events import ApprovalNeeded, Called, Checked, Failed, Pair
    from inspector.model.run.lab import LabResult
    from inspector.model.run.script import Decision, Script
    from inspector.model.store import Item, NamespaceCount
    from inspector.model.thread_list import Thread, ThreadStart
    from inspector.model.threads import Checkpoint, State
    from inspector.model.visibility import Visibility
    from inspector.model.writes import Write

    __version__: str

__all__ = [
    "ActivityEntry",
    "ApprovalNeeded",
    "BadInputError",
    "BlamedLine",
    "Called",
    "Candidate",
    "Change",
    "ChangeHistory",
    "Checked",
    "Checkpoint",
    "CleanupRule",
    "CompactedThread",
    "Compaction",
    "CompactionPlan",
    "ContextPart",
    "Copy",
    "CopyOutcome",
    "CopyPlan",
    "CopyRow",
    "Decision",
    "DeletionPlan",
    "EditPlan",
    "EmbedPlan",
    "EmbedRow",
    "Embedder",
    "EmbedderError",
    "EncryptionError",
    "ErasureOutcome",
    "ErasurePlan",
    "ErasureRow",
    "Exported",
    "Failed",
    "File",
    "FileChange",
    "FilePatch",
    "Finding",
    "Graph",
    "Inspector",
    "InspectorError",
    "Item",
    "ItemDifference",
    "LabResult",
    "LongLock",
    "Message",
    "ModelCheck",
    "ModelContext",
    "NamespaceCount",
    "NearDuplicates",
    "NotFoundError",
    "Offer",
    "OpenedPlace",
    "Outcome",
    "Pair",
    "Problem",
    "Progress",
    "Project",
    "RacedError",
    "Recall",
    "Recalled",
    "Report",
    "Results",
    "RunResult",
    "Script",
    "SearchHit",
    "Skipped",
    "SkippedThread",
    "Snapshot",
    "SourceError",
    "State",
    "StorageRow",
    "Thread",
    "ThreadStart",
    "ToolCall",
    "TtlPlan",
    "UndoPlan",
    "User",
    "UserTrace",
    "Visibility",
    "Write",
    "open",
    "reporting_to",
    "to_json",
]

_HOMES = {
    "api.cleanup.copying": ("CopyPlan",),
    "api.cleanup.compacting": ("CompactionPlan",),
    "api.cleanup.editing": ("EditPlan",),
    "api.cleanup.embedding": ("EmbedPlan",),
    "api.cleanup.erasing": ("ErasurePlan",),
    "api.cleanup.plans": ("DeletionPlan", "TtlPlan", "UndoPlan"),
    "api.public": ("Inspector", "open"),
    "api.running": ("RunResult",),
    "formats.json_forms": ("to_json",),
    "model.cleanup": ("Candidate", "Change", "ChangeHistory", "Copy", "LongLock", "Outcome", "Skipped"),
    "model.cleanup_rule": ("CleanupRule",),
    "model.copying": ("CopyOutcome", "CopyRow", "ItemDifference"),
    "model.compaction": ("CompactedThread", "Compaction", "SkippedThread"),
    "model.context": ("ContextPart", "ModelContext"),
    "model.diff": ("FilePatch",),
    "model.editing": ("RacedError",),
    "model.erasure": ("ErasureOutcome", "ErasureRow", "UserTrace"),
    "model.errors": ("BadInputError", "EncryptionError", "InspectorError", "NotFoundError", "Problem", "SourceError"),
    "model.export": ("Exported",),
    "model.files": ("File", "FileChange", "Snapshot"),
    "model.findings": ("Finding", "Report"),
    "model.messages": ("Message", "ToolCall"),
    "model.activity": ("ActivityEntry",),
    "model.ownership": ("User",),
    "model.progress": ("Progress", "reporting_to"),
    "model.projects": ("Graph", "Offer", "OpenedPlace", "Project"),
    "model.recall": ("Embedder", "EmbedderError", "EmbedRow", "ModelCheck", "NearDuplicates", "Recall", "Recalled"),
    "model.results": ("Results",),
    "model.rows": ("BlamedLine", "SearchHit", "StorageRow"),
    "model.run.events": ("ApprovalNeeded", "Called", "Checked", "Failed", "Pair"),
    "model.run.lab": ("LabResult",),
    "model.run.script": ("Decision", "Script"),
    "model.store": ("Item", "NamespaceCount"),
    "model.thread_list": ("Thread", "ThreadStart"),
    "model.threads": ("Checkpoint", "State"),
    "model.visibility": ("Visibility",),
    "model.writes": ("Write",),
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("memory-inspector")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
