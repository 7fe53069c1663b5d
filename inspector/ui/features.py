"""The window's features. Each is a package or module whose `install` adds it to the shell."""

import importlib
from collections.abc import Iterator

from inspector.ui.shell import Shell

# The order is that of the rail, the tabs and the menus.
_FEATURES = (
    "threads",
    "connect",
    "panes",
    "replay",
    "tabs.steps",
    "tabs.conversation",
    "tabs.raw_state",
    "history",
    "viewer",
    "compare",
    "run",
    "search",
    "visibility",
    "doctor",
    "storage",
    "cleanup",
    "follow",
    "chrome",
    "menus",
)


def install_features(shell: Shell) -> Iterator[None]:
    """One feature at each step, so that the window can paint in between."""
    for name in _FEATURES:
        importlib.import_module(f"inspector.ui.{name}").install(shell)
        yield
