"""Read a deepagents agent's threads, files and Store, without changing them.

    with inspector.open("checkpoints.sqlite", "store.sqlite") as memory:
        for thread in memory.threads():
            print(thread.thread_id, list(memory.files(thread.thread_id).files))

Only the names in `__all__` are public. Each is imported on first use, so that commands start quickly.
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from inspector.api.public import Inspector, open
    from inspector.formats.json_forms import to_json
    from inspector.model.diff import FilePatch
    from inspector.model.errors import (
        BadInputError,
        EncryptionError,
        InspectorError,
        NotFoundError,
        Problem,
        SourceError,
    )
    from inspector.model.files import File, FileChange, Snapshot
    from inspector.model.findings import Finding, Report
    from inspector.model.messages import Message, ToolCall
    from inspector.model.progress import Progress, reporting_to
    from inspector.model.projects import Graph, Offer, OpenedPlace, Project
    from inspector.model.results import Results
    from inspector.model.rows import BlamedLine, SearchHit, StorageRow
    from inspector.model.store import Item, NamespaceCount
    from inspector.model.thread_list import Thread, ThreadStart
    from inspector.model.threads import Checkpoint, State
    from inspector.model.visibility import Visibility
    from inspector.model.writes import Write

    __version__: str

__all__ = [
    "BadInputError",
    "BlamedLine",
    "Checkpoint",
    "EncryptionError",
    "File",
    "FileChange",
    "FilePatch",
    "Finding",
    "Graph",
    "Inspector",
    "InspectorError",
    "Item",
    "Message",
    "NamespaceCount",
    "NotFoundError",
    "Offer",
    "OpenedPlace",
    "Problem",
    "Progress",
    "Project",
    "Report",
    "Results",
    "SearchHit",
    "Snapshot",
    "SourceError",
    "State",
    "StorageRow",
    "Thread",
    "ThreadStart",
    "ToolCall",
    "Visibility",
    "Write",
    "open",
    "reporting_to",
    "to_json",
]

_HOMES = {
    "api.public": ("Inspector", "open"),
    "formats.json_forms": ("to_json",),
    "model.diff": ("FilePatch",),
    "model.errors": ("BadInputError", "EncryptionError", "InspectorError", "NotFoundError", "Problem", "SourceError"),
    "model.files": ("File", "FileChange", "Snapshot"),
    "model.findings": ("Finding", "Report"),
    "model.messages": ("Message", "ToolCall"),
    "model.progress": ("Progress", "reporting_to"),
    "model.projects": ("Graph", "Offer", "OpenedPlace", "Project"),
    "model.results": ("Results",),
    "model.rows": ("BlamedLine", "SearchHit", "StorageRow"),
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
