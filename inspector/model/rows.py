"""Answers as flat rows, for programs and the terminal. The window shows the same answers nested."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Literal

from inspector.model.address import Address, Place, StateAddress, StoreAddress
from inspector.model.results import Results
from inspector.model.storage import Area, Share, Usage
from inspector.model.store import Namespace
from inspector.model.text import size_text

if TYPE_CHECKING:
    from inspector.model.search import Line, Match, SearchResults
    from inspector.model.writes import Write


@dataclass(frozen=True, slots=True)
class SearchHit:
    """A matching line, with its secrets masked. Without a `line` number, it is the path or key that matched."""

    place: str
    thread_id: str | None
    namespace: Namespace | None
    key: str | None
    path: str | None
    line: int | None
    text: str
    checkpoint_id: str | None
    note: str | None
    address: Address


@dataclass(frozen=True, slots=True)
class StorageRow:
    """The bytes of one `kind` of data, one state `field`, or one `part`: a thread, a namespace or a folder."""

    place: Place
    by: str
    name: str
    bytes: int


@dataclass(frozen=True, slots=True)
class BlamedLine:
    """A line, and what last set it: a `write`, the `inspector`, something `outside` any recorded run, or `unknown`."""

    line: int
    text: str
    set_by: Literal["write", "inspector", "outside", "unknown"]
    at: datetime | None = None
    write: Write | None = None


def search_hits(parts: Iterable[SearchResults], limit: int | None) -> Results[SearchHit]:
    """It stops reading at the limit."""
    skipped: list[str] = []

    def hits() -> Iterator[SearchHit]:
        for part in parts:
            skipped.extend(part.skipped)
            yield from (_hit(match, line) for match in part.matches for line in match.lines)

    return Results(list(islice(hits(), limit)), skipped)


def _hit(match: Match, line: Line) -> SearchHit:
    address = match.address
    item = address if isinstance(address, StoreAddress) else None
    return SearchHit(
        place=match.place,
        thread_id=match.thread_id,
        namespace=item.namespace if item else None,
        key=item.key if item else None,
        path=match.path if item or match.in_conversation else address.path,
        line=line.number,
        text=line.text,
        checkpoint_id=address.checkpoint_id if isinstance(address, StateAddress) else None,
        note=match.note or None,
        address=address,
    )


def storage_rows(usages: Iterable[Usage]) -> Results[StorageRow]:
    rows: list[StorageRow] = []
    notes: list[str] = []
    for usage in usages:
        notes += filter(None, [usage.note])
        kinds = usage.kinds
        if free := usage.free:
            kinds += (Share("free", free.size),)
            notes.append(f"{size_text(free.size)} is free inside the database. {free.advice} {free.statement}")
        for by, shares in (("kind", kinds), ("field", usage.fields), ("part", usage.parts)):
            for share in shares:
                name = share.target.names[-1] if isinstance(share.target, Area) else share.label
                rows.append(StorageRow(usage.area.place, by, name, share.size))
    return Results(rows, notes)
