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
    from inspector.model.messages import Message, ToolCall
    from inspector.model.progress import Progress, reporting_to
    from inspector.model.projects import Graph, Offer, Project
    from inspector.model.results import Results
    from inspector.model.store import Item, NamespaceCount
    from inspector.model.thread_list import Thread
    from inspector.model.threads import Checkpoint, State
    from inspector.model.writes import Write

    __version__: str

__all__ = [
    "BadInputError",
    "Checkpoint",
    "EncryptionError",
    "File",
    "FileChange",
    "FilePatch",
    "Graph",
    "Inspector",
    "InspectorError",
    "Item",
    "Message",
    "NamespaceCount",
    "NotFoundError",
    "Offer",
    "Problem",
    "Progress",
    "Project",
    "Results",
    "Snapshot",
    "SourceError",
    "State",
    "Thread",
    "ToolCall",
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
    "model.messages": ("Message", "ToolCall"),
    "model.progress": ("Progress", "reporting_to"),
    "model.projects": ("Graph", "Offer", "Project"),
    "model.results": ("Results",),
    "model.store": ("Item", "NamespaceCount"),
    "model.thread_list": ("Thread",),
    "model.threads": ("Checkpoint", "State"),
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
