"""Noticing, cheaply, that an agent has written something."""

import time
from collections.abc import Hashable, Sequence
from contextlib import suppress

from inspector.model.address import DiskAddress
from inspector.model.errors import InspectorError
from inspector.sources.opened import Sources

# Listing folders may take at most one part in this many of the time, however large they are.
_DISK_DUTY = 200


class _DiskWatch:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._listings: dict[DiskAddress, int] = {}
        self._changes = 0
        self._next_look = 0.0

    def stamp(self, folders: Sequence[DiskAddress]) -> int:
        if time.monotonic() >= self._next_look:
            started = time.thread_time()
            listings = {}
            for folder in folders:
                listings[folder] = 0
                with suppress(InspectorError):
                    listings[folder] = hash(tuple(self._sources.workspace(folder.root).entries(folder.path)))
            self._changes += any(self._listings.get(folder, seen) != seen for folder, seen in listings.items())
            self._listings = listings
            self._next_look = time.monotonic() + (time.thread_time() - started) * _DISK_DUTY
        return self._changes


def stamp(sources: Sources, open_folders: Sequence[DiskAddress]) -> Hashable:
    """Differs from the last one if a database changed, or one of the folders in view."""
    databases = tuple(source.stamp() for source in (sources.checkpoints, sources.store) if source)
    roots = [DiskAddress(workspace.root, "/") for workspace in sources.workspaces]
    return databases, sources.keep(_DiskWatch).stamp([*roots, *open_folders])
