"""A thread's whole history, built in one pass from its roots to its tips."""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from inspector.formats.blobs import Packed, UnreadableError, expand, unwrap_snapshot
from inspector.formats.files import split_overwrite
from inspector.formats.messages import as_list, read_call, read_message, read_reviewed_call
from inspector.formats.times import read_time, time_of_id
from inspector.model.errors import Problem
from inspector.model.files import File, changes_between
from inspector.model.language import tr
from inspector.model.messages import Message, ToolCall
from inspector.model.threads import (
    INTERNAL_CHANNELS,
    NULL_TASK,
    SUMMARY_CHANNEL,
    Checkpoint,
    Task,
    made_by,
    summary_cutoff,
    summary_path,
)
from inspector.sources.cancellation import Cancellation
from inspector.sources.replay.channels import (
    FILES,
    MESSAGES,
    apply_files,
    discarded,
    file_writes,
    missing_ancestor,
    unreadable,
)
from inspector.sources.replay.nodes import SENDS, node_of, node_sent_to
from inspector.sources.replay.reader import LogDetail
from inspector.sources.replay.records import Body, CheckpointRecord, Decoder, WriteRecord, step_in

_ERROR, _INTERRUPT, _RESUME, _EDITED = "__error__", "__interrupt__", "__resume__", "hitl_edited_tool_calls"
_NOT_RESULTS = {_ERROR, _INTERRUPT, _RESUME, "__scheduled__"}
_DECODED = {FILES, MESSAGES, SUMMARY_CHANNEL, _ERROR, _EDITED}
_NOT_OUTPUTS = (*INTERNAL_CHANNELS, "skills_load_")
_LARGEST_OUTPUT = 64_000
_ID, _TASK_ID, _CHANNEL = attrgetter("id"), attrgetter("task_id"), attrgetter("channel")

Contents = Callable[[Sequence[CheckpointRecord]], Iterable[tuple[CheckpointRecord, list[WriteRecord] | None]]]
"""Gives each of these checkpoints whole, with its writes, in the same order. One that has gone is left out."""


class _Frame(NamedTuple):
    """What a checkpoint hands to its children. The maps are shared, and never changed in place."""

    shown: Mapping[str, File]
    carried: Mapping[str, File]  # with its tasks' writes applied
    touched: Collection[str] | None  # all paths that can differ between the two, if known
    has_basis: bool  # some stored value or write, or a reported problem, accounts for `carried`
    tasks: tuple[Task, ...] = ()
    versions: Collection[str] = ()


_NOTHING = _Frame({}, {}, (), False)


class LogBuilder:
    """For one thread. Its loop runs for every checkpoint that is ever read, so what a row lacks costs no call."""

    def __init__(self, decoder: Decoder, cancellation: Cancellation, detail: LogDetail) -> None:
        self._with_messages = detail == "all"
        self._with_steps = detail != "files"
        self._decoder = decoder
        self._cancellation = cancellation
        self._seen_messages: set[tuple[str, object]] = set()
        self._stored_value: Any = None
        self._stored: Mapping[str, File] = {}
        self._latest: dict[str, File] = {}
        self._problems: list[Problem] = []

    def build(self, rows: Sequence[CheckpointRecord], contents: Contents) -> Iterator[Checkpoint]:
        """Of `rows`, only the ids are read. What `contents` gives is dropped as soon as it is decoded."""
        rows = _parents_first(rows)
        last_children = {row.parent_id: row.id for row in rows}
        ids = set(map(_ID, rows))
        frames: dict[str | None, _Frame] = {}
        for row, writes in contents(rows):
            self._cancellation.check()
            self._problems = []
            parent_id = row.parent_id
            parent = frames.pop(parent_id, None) if last_children.get(parent_id) == row.id else frames.get(parent_id)
            if parent is None and parent_id:
                self._problems.append(missing_ancestor(row, loop=parent_id in ids))
            checkpoint, frames[row.id] = self._checkpoint(row, parent or _NOTHING, writes)
            yield checkpoint

    def _checkpoint(
        self, row: CheckpointRecord, parent: _Frame, writes: list[WriteRecord] | None
    ) -> tuple[Checkpoint, _Frame]:
        try:
            body = self._decoder.body(row)
        except UnreadableError as error:
            self._problems.append(unreadable(tr("The row"), row.id, error))
            body = Body(None, (FILES,), {})
        stored = self._stored_files(row, body) if FILES in body.values else None
        rebuilt = parent.carried if stored is None else stored
        has_files = FILES in body.channels
        has_basis = parent.has_basis or stored is not None or bool(self._problems)
        if has_files and not has_basis:
            self._problems.append(discarded(FILES))
        shown = rebuilt if has_files or not rebuilt else {}
        frame = _Frame(shown, rebuilt, () if shown is rebuilt else None, has_basis or has_files)
        metadata = row.metadata
        source = metadata.get("source")
        tasks: tuple[Task, ...] = ()
        if writes:
            tasks = tuple([self._task(row, list(rows), parent.tasks, source) for _, rows in groupby(writes, _TASK_ID)])
            for task in tasks:
                if task.files or task.replaces_files:
                    frame = _after(frame, task)
            if not frame.has_basis and any(write.channel == FILES for write in writes):
                frame = frame._replace(has_basis=True)
        touched = parent.touched if frame.shown is parent.carried else None
        nodes, channels = made_by(parent.tasks, source) if self._with_steps else ((), ())
        if self._with_steps and not nodes and source == "loop":
            channels = _with_new_versions(parent.versions, body.channels) or channels
        checkpoint = Checkpoint(
            row.id,
            row.parent_id,
            row.ns,
            step_in(metadata),
            read_time(body.ts) or time_of_id(row.id),
            metadata,
            () if frame.shown is parent.shown else changes_between(parent.shown, frame.shown, touched),
            tasks,
            self._new_messages(row, body) if self._with_messages and MESSAGES in body.values else (),
            stored is not None,
            tuple(self._problems),
            nodes,
            channels,
        )
        return checkpoint, _Frame(*frame[:4], tasks, body.channels)

    def _stored_files(self, row: CheckpointRecord, body: Body) -> Mapping[str, File] | None:
        """A stored value repeats most files of the one before it, and those are not decoded again."""
        try:
            value, last = unwrap_snapshot(self._decoder.stored(body, FILES)), self._stored_value
            if value is None:
                return None
            if value != last:
                same: dict[str, File] = {}
                if isinstance(value, dict) and isinstance(last, dict) and not split_overwrite(value)[0]:
                    same = {at: file for at, file in self._stored.items() if at in last and last[at] == value.get(at)}
                rest = {path: entry for path, entry in value.items() if path not in same} if same else value
                self._stored = same | {path: file for path, file in self._file_writes(expand(rest))[1].items() if file}
                self._stored_value = value
        except UnreadableError as error:
            self._problems.append(unreadable(tr("The value of `{0}`").format(FILES), row.id, error))
            return None
        return self._stored

    def _file_writes(self, value: Any) -> tuple[bool, dict[str, File | None]]:
        """Each subagent repeats all its parent's files, so a version that was just seen is shared."""
        replaces, written = file_writes(value)
        for path, file in written.items():
            if file is not None and file != self._latest.get(path):
                self._latest[path] = file
            written[path] = file and self._latest[path]
        return replaces, written

    def _new_messages(self, row: CheckpointRecord, body: Body) -> tuple[Message, ...]:
        messages = []
        try:
            stored = unwrap_snapshot(self._decoder.stored(body, MESSAGES))
            for value in as_list(expand(stored) if isinstance(stored, Packed) else stored):
                message = None if isinstance(value, Packed) else read_message(expand(value))
                identity = row.ns, hash(value if message is None else _identity(message))
                if identity not in self._seen_messages or (message and message.id is None and message.tool_calls):
                    self._seen_messages.add(identity)
                    messages.append(message or read_message(expand(value)))
        except UnreadableError as error:
            self._problems.append(unreadable(tr("The value of `{0}`").format(MESSAGES), row.id, error))
        return tuple(messages)

    def _task(self, row: CheckpointRecord, writes: list[WriteRecord], earlier: Sequence[Task], source: object) -> Task:
        files: dict[str, File | None] = {}
        messages: tuple[Message, ...] = ()
        edited: tuple[ToolCall, ...] = ()
        sent_to: tuple[str, ...] = ()
        outputs: dict[str, Any] = {}
        replaces_files = finished = False
        error_text = summary = pause = resume = None
        for write in writes:
            channel = write.channel
            finished = finished or channel not in _NOT_RESULTS
            if channel not in _DECODED or not (self._with_messages or channel == FILES):
                if channel == _INTERRUPT:
                    pause = write
                elif channel == _RESUME:
                    resume = write
                elif channel == SENDS:
                    sent_to += (node_sent_to(write.data or b""),)
                elif self._with_messages and not str(channel).startswith(_NOT_OUTPUTS):
                    # It is only ever evidence, so one that can't be read is left for `state` to report.
                    with suppress(UnreadableError):
                        if len(write.data or b"") <= _LARGEST_OUTPUT:
                            outputs[channel] = self._decoder.value(write)
                continue
            try:
                value = self._decoder.value(write)
                if channel == MESSAGES:
                    messages += tuple(map(read_message, as_list(split_overwrite(value)[1])))
                elif channel == FILES:
                    replaces, written = self._file_writes(value)
                    files = files | written if files and not replaces else written
                    replaces_files |= replaces
                elif channel == SUMMARY_CHANNEL:
                    summary = value
                elif channel == _ERROR:
                    error_text = str(value.get("message", value) if isinstance(value, dict) else value)
                elif isinstance(value, dict):
                    edited += tuple(read_call({**it, "id": key}) for key, it in value.items() if isinstance(it, dict))
            except UnreadableError as error:
                self._problems.append(unreadable(tr("A write to `{0}`").format(channel), row.id, error))
        if pause and resume and self._with_messages:
            # A pause may hold any object of the user's, and the task's result is readable without it.
            with suppress(UnreadableError):
                if call := read_reviewed_call(self._decoder.value(pause), self._decoder.value(resume)):
                    edited += (call,)
        waiting = pause is not None and not finished and not (resume and error_text)
        return Task(
            write.task_id,
            write.task_path,
            files,
            replaces_files,
            messages,
            edited,
            error_text,
            waiting,
            summary_path(summary) if summary else None,
            summary_cutoff(summary) if summary else 0,
            pause is not None,
            tuple(map(_CHANNEL, writes)),
            node_of(write.task_path, earlier, source) if self._with_steps else None,
            sent_to,
            outputs,
        )


def _with_new_versions(before: Collection[str], after: Collection[str]) -> tuple[str, ...]:
    """The state fields that changed, for a step that left no write rows."""
    old, new = (it if isinstance(it, dict) else {} for it in (before, after))
    return tuple(str(it) for it in new if new[it] != old.get(it) and not str(it).startswith(INTERNAL_CHANNELS))


def _identity(message: Message) -> tuple[object, ...]:
    return message.id, message.text, message.tool_call_id, message.evicted_to, message.media


def _after(frame: _Frame, task: Task) -> _Frame:
    shown, carried, touched = frame[:3]
    carried = dict(carried)
    apply_files(carried, task.replaces_files, task.files)
    if task.id == NULL_TASK:
        shown = dict(shown)
        apply_files(shown, task.replaces_files, task.files)
    if touched is None or task.replaces_files or task.id == NULL_TASK:
        return _Frame(shown, carried, None, True)
    return _Frame(shown, carried, {*touched, *task.files}, True)


def _parents_first(rows: Sequence[CheckpointRecord]) -> list[CheckpointRecord]:
    """In id order, except that no row comes before its parent. A loop is cut at its oldest row."""
    waiting = {row.id: row for row in sorted(rows, key=_ID)}
    if all((row.parent_id or "") < row.id for row in rows):
        return list(waiting.values())
    children: dict[str | None, list[str]] = {}
    for row in waiting.values():
        children.setdefault(row.parent_id if row.parent_id in waiting else None, []).append(row.id)
    ready = children.get(None, [])
    ordered = []
    while waiting:
        if next_row := waiting.pop(heapq.heappop(ready) if ready else next(iter(waiting)), None):
            ordered.append(next_row)
            for child in children.get(next_row.id, ()):
                heapq.heappush(ready, child)
    return ordered
