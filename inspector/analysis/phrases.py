"""Parts of the sentences and leads that the doctor and "Who can see this?" make."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from inspector.analysis.secrets.masking import mask_text
from inspector.model.address import Address, DiskAddress, StoreAddress
from inspector.model.findings import Link
from inspector.model.language import tr
from inspector.model.phrases import tell_agent
from inspector.model.search import Match
from inspector.model.store import dotted
from inspector.model.subjects import Moment
from inspector.model.writes import Write
from inspector.sources.opened import Sources

InThread = TypeVar("InThread", Link, Match)


def tell_where(address: Address) -> str:
    if isinstance(address, StoreAddress):
        return tr("Key {0} in namespace {1}").format(address.key, dotted(address.namespace))
    if isinstance(address, DiskAddress):
        return address.root.rstrip("/") + address.path
    return tr("{0} in thread {1}").format(address.path, address.thread_id)


def who(write: Write) -> str:
    return tell_agent(write.subagent)


def when(moment: datetime | None) -> str:
    return moment.strftime("%Y-%m-%d %H:%M UTC") if moment else tr("an unknown date")


def moment_of(write: Write) -> Moment | None:
    return Moment(write.thread_id, write.shown_at) if write.thread_id else None


def titled(sources: Sources, found: Sequence[InThread]) -> tuple[InThread, ...]:
    """People know a thread by its first message, not by its id."""
    thread_ids = list({it.thread_id for it in found if it.thread_id is not None})
    starts = sources.checkpoints.thread_starts(thread_ids) if sources.checkpoints and thread_ids else {}
    titles: dict[str | None, str | None] = {name: it.title and mask_text(it.title, "") for name, it in starts.items()}
    return tuple(replace(it, thread_title=titles[it.thread_id]) if it.thread_id in titles else it for it in found)
