"""Threads as they are listed, without reading their history."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.model.page import Page

ThreadOrder = Literal["newest", "oldest", "longest", "id"]


@dataclass(frozen=True, slots=True)
class Thread:
    """`checkpoints` counts the main agent's only."""

    thread_id: str
    head: str
    checkpoints: int
    updated_at: datetime | None


@dataclass(frozen=True, slots=True)
class ThreadStart:
    """How a thread began: its first message, and the metadata of its first checkpoint (unmasked)."""

    title: str | None
    metadata: Mapping[str, Any]
    problem: str | None = None


def in_batches(threads: Iterable[Thread], checkpoints: int) -> Iterator[list[Thread]]:
    """Each batch ends with the thread that brings it to so many checkpoints."""
    batch: list[Thread] = []
    size = 0
    for thread in threads:
        batch.append(thread)
        size += thread.checkpoints
        if size >= checkpoints:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def page_of_threads(threads: Iterable[Thread], order: ThreadOrder, offset: int, limit: int | None) -> Page[Thread]:
    """Checkpoint ids sort by time, so the head tells which thread is the newest."""
    rows = sorted(threads, key=lambda thread: thread.thread_id)
    if order != "id":
        rows.sort(key=lambda thread: thread.head, reverse=order != "oldest")
    if order == "longest":
        rows.sort(key=lambda thread: thread.checkpoints, reverse=True)
    return Page(tuple(rows[offset:][:limit]), len(rows), offset)


def no_such_thread(thread_id: str) -> NotFoundError:
    return NotFoundError(tr("There is no thread {0!r}; `threads` lists those that exist.").format(thread_id))
