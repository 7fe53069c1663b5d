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
    from inspector.model.store import Item, NamespaceCount
    from inspector.model.thread_list import Thread
    from inspector.model.threads import Checkpoint, State
    from inspector.model.writes import Write

__all__ = [
    "BadInputError",
    "Checkpoint",
    "EncryptionError",
    "File",
    "FileChange",
    "Inspector",
    "InspectorError",
    "Item",
    "Message",
    "NamespaceCount",
    "NotFoundError",
    "Problem",
    "Snapshot",
    "SourceError",
    "State",
    "Thread",
    "ToolCall",
    "Write",
    "open",
]

_HOMES = (
    "model.errors",
    "model.files",
    "model.messages",
    "model.store",
    "model.thread_list",
    "model.threads",
    "model.writes",
    "api.public",
)


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{home}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
