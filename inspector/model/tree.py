"""The three panes' trees, as flat lists of the rows that are in view."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from inspector.model.address import Address, DiskAddress, Place, StateAddress, StoreAddress
from inspector.model.errors import Problem
from inspector.model.files import ChangeKind
from inspector.model.page import PAGE_SIZE
from inspector.model.subjects import Moment

FolderId = tuple[str, ...]  # folder names, namespace labels, or a workspace root and then folder names
NodeKind = Literal["folder", "file", "value", "link", "special", "overflow", "earlier", "more", "problem"]

MOST_SIBLINGS = 5_000


class Mark(NamedTuple):
    """An overlay's patch without its bytes. `size` is None if the entry is absent or its contents are unknown."""

    size: int | None
    change: ChangeKind | None
    unknown: bool


class Node(NamedTuple):
    """`id` is a folder's id, or an entry's address. The last four kinds are captions in the folder `id`."""

    id: FolderId | Address
    kind: NodeKind
    name: str = ""
    depth: int = 0
    open: bool = False
    entries: int | None = None
    expired_count: int = 0
    size: int | None = None
    change: ChangeKind | None = None
    patched: bool = False
    unknown: bool = False
    overflow: bool = False
    lifetime: Literal["expired", "expiring", "no_ttl"] | None = None
    expires_at: datetime | None = None
    note: str | None = None
    preview: str = ""
    """A line of a record's text."""


class Span(NamedTuple):
    """Which of a folder's children are listed."""

    offset: int = 0
    limit: int = PAGE_SIZE

    def onward(self) -> "Span":
        if self.limit < MOST_SIBLINGS:
            return Span(self.offset, self.limit + PAGE_SIZE)
        return Span(self.offset + PAGE_SIZE, self.limit)

    def backward(self) -> "Span":
        return Span(max(0, self.offset - PAGE_SIZE), self.limit)


@dataclass(frozen=True, slots=True)
class TreeRequest:
    """What is read is kept until `reading` changes. `reveal` is listed even if it lies beyond its folder's span.

    With `opened` None, the first folders are opened to fill the pane.
    """

    place: Place
    reading: int
    moment: Moment | None = None
    opened: Mapping[FolderId, Span] | None = None
    marks: Mapping[Address, Mark] = field(default_factory=dict)
    reveal: Address | None = None
    unfold: tuple[Address, ...] = ()
    text: str = ""


@dataclass(frozen=True, slots=True)
class Totals:
    """`partial` says that counting stopped early. `step`, `agent` and `pending` describe a thread's moment.

    With a `node`, the files are those of the agent at that node, since the graph around it keeps none.
    """

    entries: int
    size: int | None = None
    expired: int = 0
    namespaces: int = 0
    partial: bool = False
    step: int | None = None
    agent: str | None = None
    node: str | None = None
    pending: int = 0
    problems: tuple[Problem, ...] = ()


@dataclass(frozen=True, slots=True)
class Listing:
    nodes: tuple[Node, ...]
    opened: Mapping[FolderId, Span]
    totals: Totals


def folder_of(address: Address) -> FolderId:
    if isinstance(address, StoreAddress):
        return address.namespace
    names = tuple(filter(None, address.path.split("/")[:-1]))
    return (address.root, *names) if isinstance(address, DiskAddress) else names


def timeless(address: Address) -> Address:
    """The address as trees and overlays know it: without a checkpoint."""
    return StateAddress(address.thread_id, address.path) if isinstance(address, StateAddress) else address
