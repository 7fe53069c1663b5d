"""Parts of the sentences and leads that the doctor and "Who can see this?" make."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from inspector.model.address import Address, DiskAddress, Place, StoreAddress
from inspector.model.findings import Link
from inspector.model.language import tr
from inspector.model.search import Match
from inspector.model.store import dotted
from inspector.model.subjects import Moment
from inspector.model.writes import Write
from inspector.sources.opened import Sources

InThread = TypeVar("InThread", Link, Match)


def tell_place(place: Place) -> str:
    return {"state": tr("the thread's own files"), "store": tr("the Store"), "disk": tr("the disk")}[place]


def tell_where(address: Address) -> str:
    if isinstance(address, StoreAddress):
        return tr("Key {0} in namespace {1}").format(address.key, dotted(address.namespace))
    if isinstance(address, DiskAddress):
        return address.root.rstrip("/") + address.path
    return tr("{0} in thread {1}").format(address.path, address.thread_id)


def who(write: Write) -> str:
    return tr("subagent {0}").format(write.subagent) if write.subagent else tr("the main agent")


def when(moment: datetime | None) -> str:
    return moment.strftime("%Y-%m-%d %H:%M UTC") if moment else tr("an unknown date")


def listed(names: Sequence[str], most: int = 4) -> str:
    if len(names) > most:
        return tr("{0} and {1:,} more").format(", ".join(names[: most - 1]), len(names) - most + 1)
    return tr("{0} and {1}").format(", ".join(names[:-1]), names[-1]) if len(names) > 1 else names[0]


def moment_of(write: Write) -> Moment | None:
    return Moment(write.thread_id, write.shown_at) if write.thread_id else None


def titled(sources: Sources, found: Sequence[InThread]) -> tuple[InThread, ...]:
    """People know a thread by its first message, not by its id."""
    thread_ids = list({it.thread_id for it in found if it.thread_id is not None})
    openings = sources.checkpoints.openings(thread_ids) if sources.checkpoints and thread_ids else {}
    titles: dict[str | None, str | None] = {thread_id: opening.title for thread_id, opening in openings.items()}
    return tuple(replace(it, thread_title=titles[it.thread_id]) if it.thread_id in titles else it for it in found)
