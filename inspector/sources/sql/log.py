"""A thread's whole history, built in one pass from its roots to its tips."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from inspector.formats.blobs import Packed, UnreadableError, expand, unwrap_snapshot
from inspector.formats.files import split_overwrite
from inspector.formats.messages import as_list, read_call, read_message
from inspector.formats.times import read_time, time_of_id
from inspector.model.errors import Problem
from inspector.model.files import File, FileChange, changes_between
from inspector.model.language import tr
from inspector.model.messages import Message
from inspector.model.threads import Checkpoint, Task
from inspector.sources.cancellation import Cancellation
from inspector.sources.sql.replay import (
    FILES,
    MESSAGES,
    NULL_TASK,
    apply_files,
    discarded,
    file_writes,
    missing_ancestor,
    unreadable,
)
from inspector.sources.sql.rows import Body, CheckpointRow, Decoder, WriteRow

_ERROR, _INTERRUPT, _EDITED = "__error__", "__interrupt__", "hitl_edited_tool_calls"
_NOT_RESULTS = (_ERROR, _INTERRUPT, "__resume__", "__scheduled__")
DECODED_CHANNELS = (FILES, MESSAGES, _ERROR, _EDITED)


class _Frame(NamedTuple):
    """What a checkpoint hands to its children. The maps are shared, and never changed in place."""

    shown: Mapping[str, File]
    carried: Mapping[str, File]  # with its tasks' writes applied
    touched: set[str] | None  # all paths that can differ between the two, if known
    has_basis: bool  # some stored value or write, or a reported problem, accounts for `carried`


_NOTHING = _Frame({}, {}, set(), False)


class LogBuilder:
    def __init__(self, decoder: Decoder, cancellation: Cancellation, *, with_messages: bool = True) -> None:
        self._with_messages = with_messages
        self._decoder = decoder
        self._cancellation = cancellation
        self._seen_messages: set[tuple[str, object]] = set()
        self._last_stored: tuple[Any, dict[str, File]] = (None, {})
        self._problems: list[Problem] = []

    def build(self, rows: Sequence[CheckpointRow], writes: Mapping[str, list[WriteRow]]) -> Iterator[Checkpoint]:
        frames: dict[str, _Frame] = {}
        children_left = Counter(row.parent_id for row in rows)
        ids = {row.id for row in rows}
        for row in _parents_first(rows):
            self._cancellation.check()
            self._problems = []
            parent = frames.get(row.parent_id or "")
            if row.parent_id and parent is None:
                self._problems.append(missing_ancestor(row, loop=row.parent_id in ids))
            checkpoint, frames[row.id] = self._checkpoint(row, parent or _NOTHING, writes.get(row.id, []))
            children_left[row.parent_id] -= 1
            if row.parent_id and not children_left[row.parent_id]:
                frames.pop(row.parent_id, None)
            yield checkpoint

    def _checkpoint(self, row: CheckpointRow, parent: _Frame, writes: list[WriteRow]) -> tuple[Checkpoint, _Frame]:
        try:
            body = self._decoder.body(row)
        except UnreadableError as error:
            self._problems.append(unreadable(tr("The row"), row.id, error))
            body = Body(None, (FILES,), {})
        stored = self._stored_files(row, body)
        rebuilt = parent.carried if stored is None else stored
        has_basis = parent.has_basis or stored is not None or bool(self._problems)
        if FILES in body.channels and not has_basis:
            self._problems.append(discarded(FILES))
        tasks = tuple(self._task(row, list(rows)) for _, rows in groupby(writes, key=lambda write: write.task_id))
        shown = rebuilt if FILES in body.channels or not rebuilt else {}
        shown = _applied(shown, [task for task in tasks if task.id == NULL_TASK])
        checkpoint = Checkpoint(
            checkpoint_id=row.id,
            parent_id=row.parent_id,
            ns=row.ns,
            step=row.step,
            created_at=read_time(body.ts) or time_of_id(row.id),
            metadata=row.metadata,
            changes=_changes(parent, shown),
            tasks=tasks,
            messages=self._new_messages(row, body) if self._with_messages else (),
            stores_files=stored is not None,
            problems=tuple(self._problems),
        )
        simple = shown is rebuilt and not any(task.replaces_files for task in tasks)
        touched = {path for task in tasks for path in task.files} if simple else None
        has_basis = has_basis or FILES in body.channels or any(write.channel == FILES for write in writes)
        return checkpoint, _Frame(shown, _applied(rebuilt, tasks), touched, has_basis)

    def _stored_files(self, row: CheckpointRow, body: Body) -> Mapping[str, File] | None:
        try:
            value = unwrap_snapshot(self._decoder.stored(body, FILES))
            if value is None:
                return None
            # Before delta channels every checkpoint repeats all files, and most repeat the last ones exactly.
            if value != self._last_stored[0]:
                files = file_writes(expand(value))[1]
                self._last_stored = value, {path: file for path, file in files.items() if file}
        except UnreadableError as error:
            self._problems.append(unreadable(tr("The value of `{0}`").format(FILES), row.id, error))
            return None
        return self._last_stored[1]

    def _new_messages(self, row: CheckpointRow, body: Body) -> tuple[Message, ...]:
        messages = []
        try:
            stored = unwrap_snapshot(self._decoder.stored(body, MESSAGES))
            for value in as_list(expand(stored) if isinstance(stored, Packed) else stored):
                message = None if isinstance(value, Packed) else read_message(expand(value))
                identity = row.ns, hash(value if message is None else (message.id, message.text, message.tool_call_id))
                if identity not in self._seen_messages or (message and message.id is None and message.tool_calls):
                    self._seen_messages.add(identity)
                    messages.append(message or read_message(expand(value)))
        except UnreadableError as error:
            self._problems.append(unreadable(tr("The value of `{0}`").format(MESSAGES), row.id, error))
        return tuple(messages)

    def _task(self, row: CheckpointRow, writes: list[WriteRow]) -> Task:
        files: dict[str, File | None] = {}
        replaces_files = False
        messages: list[Message] = []
        edited: list[dict[str, Any]] = []
        error_text = None
        for write in writes:
            if write.channel not in DECODED_CHANNELS:
                continue
            try:
                value = self._decoder.value(write)
                if write.channel == FILES:
                    replaces, written = file_writes(value)
                    files = written if replaces else files | written
                    replaces_files |= replaces
                elif write.channel == MESSAGES:
                    messages += map(read_message, as_list(split_overwrite(value)[1]))
                elif write.channel == _ERROR:
                    error_text = str(value.get("message", value) if isinstance(value, dict) else value)
                elif isinstance(value, dict):
                    edited += ({**call, "id": call_id} for call_id, call in value.items() if isinstance(call, dict))
            except UnreadableError as error:
                self._problems.append(unreadable(tr("A write to `{0}`").format(write.channel), row.id, error))
        unfinished = all(write.channel in _NOT_RESULTS for write in writes)
        return Task(
            id=writes[0].task_id,
            path=writes[-1].task_path,
            files=files,
            replaces_files=replaces_files,
            messages=tuple(messages),
            edited_calls=tuple(map(read_call, edited)),
            error=error_text,
            waiting=unfinished and any(write.channel == _INTERRUPT for write in writes),
        )


def _applied(files: Mapping[str, File], tasks: Sequence[Task]) -> Mapping[str, File]:
    writers = [task for task in tasks if task.files or task.replaces_files]
    if not writers:
        return files
    changed = dict(files)
    for task in writers:
        apply_files(changed, task.replaces_files, task.files)
    return changed


def _changes(parent: _Frame, shown: Mapping[str, File]) -> tuple[FileChange, ...]:
    if shown is parent.shown:
        return ()
    if shown is not parent.carried or parent.touched is None:
        return changes_between(parent.shown, shown)
    before, after = ({path: side[path] for path in parent.touched if path in side} for side in (parent.shown, shown))
    return changes_between(before, after)


def _parents_first(rows: Sequence[CheckpointRow]) -> Iterator[CheckpointRow]:
    """In id order, except that no row comes before its parent. A loop is cut at its oldest row."""
    waiting = {row.id: row for row in sorted(rows, key=lambda row: row.id)}
    children: dict[str | None, list[str]] = {}
    for row in waiting.values():
        children.setdefault(row.parent_id if row.parent_id in waiting else None, []).append(row.id)
    ready = children.get(None, [])
    while waiting:
        next_row = waiting.pop(heapq.heappop(ready) if ready else next(iter(waiting)), None)
        if next_row:
            yield next_row
            for child in children.get(next_row.id, ()):
                heapq.heappush(ready, child)
