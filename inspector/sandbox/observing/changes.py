"""What a run has changed so far, entry by entry, and what its models were sent."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from inspector.model.address import Address, DiskAddress, StateAddress
from inspector.model.files import ChangeKind
from inspector.model.language import tr
from inspector.model.overlay import Overlay, Patch
from inspector.model.writes import ABSENT, Version, Write
from inspector.sandbox.observing.requests import ModelRequests


class RunChanges:
    def __init__(self) -> None:
        self.requests = ModelRequests()
        self._first: dict[Address, Version] = {}
        self._latest: dict[Address, Version] = {}
        self._routes: dict[str, set[str | None]] = defaultdict(set)

    def note_route(self, write: Write) -> None:
        if write.route:
            in_root = isinstance(write.address, DiskAddress) and write.address.root == write.route.root
            self._routes[write.route.prefix].add(write.route.root if in_root else None)

    def disk_routes(self) -> dict[str, str]:
        """By prefix, the root to which all its writes went. A thread alone doesn't always tell that later."""
        return {prefix: root for prefix, roots in self._routes.items() for root in roots if root and len(roots) == 1}

    def note(self, address: Address, before: Version, after: Version) -> None:
        self._first.setdefault(address, before)
        self._latest[address] = after

    def version(self, address: Address) -> Version | None:
        return self._latest.get(address)

    def forget(self, gone: Callable[[Address], bool]) -> None:
        for address in list(filter(gone, self._latest)):
            del self._first[address], self._latest[address]

    def overlay(self, thread_id: str) -> Overlay:
        patches = {
            address: Patch(version, _kind(self._first[address], version))
            for address, version in self._latest.items()
            if not isinstance(address, StateAddress) or address.thread_id == thread_id
        }
        return Overlay("sandbox", tr("sandbox run"), patches, thread_id)

    def disk_files(self) -> Iterator[tuple[DiskAddress, bytes]]:
        for address, version in self._latest.items():
            if isinstance(address, DiskAddress) and version.data is not None:
                yield address, version.data


def _kind(first: Version, latest: Version) -> ChangeKind | None:
    if first == latest and first.certainty != "unknown":
        return None
    return "deleted" if latest == ABSENT else "added" if first == ABSENT else "modified"
