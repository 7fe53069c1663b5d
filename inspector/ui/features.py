"""The window's features. Each is a package or module whose `install` adds it to the shell."""

import importlib
from collections.abc import Iterator

from inspector.ui.shell import Shell

# The order is that of the rail, the tabs and the menus.
_FEATURES = (
    "threads",
    "memories",
    "people",
    "activity",
    "connect",
    "panes",
    "replay",
    "tabs.steps",
    "tabs.conversation",
    "context",
    "tabs.raw_state",
    "history",
    "viewer",
    "compare",
    "run",
    "search",
    "visibility",
    "doctor",
    "cleanup",
    "recall",
    "copying",
    "erasing",
    "storage",
    "follow",
    "chrome",
    "menus",
)
# Too much to import in the same step as the feature that needs it.
_IMPORTED_FIRST = {
    "connect": ("ui.connect.flows",),
    "panes": ("analysis.memories.rows", "api.trees"),
    "replay": ("ui.replay.timeline", "model.diff", "ui.replay.details"),
    "tabs.steps": ("formats.blobs", "sources.sql.checkpoints"),
    "viewer": (
        "analysis.writes.matching",
        "analysis.writes.placing",
        "analysis.writes.records.fits",
        "analysis.writes.records.tracing",
    ),
    "cleanup": ("model.cleanup", "sources.writable.protocols", "cleanup.recognising"),
}


def install_features(shell: Shell) -> Iterator[None]:
    """In small steps, so that the window can paint in between. A large feature's `install` yields steps of its own."""
    for name in _FEATURES:
        for module in _IMPORTED_FIRST.get(name, ()):
            importlib.import_module(f"inspector.{module}")
            yield
        yield from importlib.import_module(f"inspector.ui.{name}").install(shell) or ()
        yield
