"""Rebuilding a channel's value at one checkpoint from stored values and write rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from inspector.formats.blobs import UnreadableError, expand
from inspector.formats.files import split_overwrite, state_file
from inspector.model.errors import Problem
from inspector.model.files import File
from inspector.model.language import tr
from inspector.sources.replay.records import Body, CheckpointRecord, Decoder, WriteRecord

FILES = "files"
MESSAGES = "messages"


def unreadable(what: str, checkpoint_id: str, reason: object) -> Problem:
    message = tr("{0} at checkpoint {1} can't be read: {2}.").format(what, checkpoint_id, reason)
    return Problem("unreadable", message, checkpoint_id)


def missing_ancestor(row: CheckpointRecord, *, loop: bool = False) -> Problem:
    fault = tr("is its own ancestor") if loop else tr("names a parent, {0}, that has no row").format(row.parent_id)
    return Problem(
        "incomplete",
        tr("The history is incomplete: checkpoint {0} {1}, so files may be missing.").format(row.id, fault),
    )


def discarded(channel: str) -> Problem:
    return Problem(
        "incomplete",
        tr(
            "The history is incomplete: the writes that `{0}` is rebuilt from are gone, as"
            " happens with a shallow saver."
        ).format(channel),
    )


def file_writes(value: Any) -> tuple[bool, dict[str, File | None]]:
    """One decoded write to `files`: whether it replaces everything, and each path's new version or deletion."""
    replaces, files = split_overwrite(value)
    if files is not None and not isinstance(files, dict):
        raise UnreadableError(tr("it doesn't map paths to files"))
    return replaces, {
        str(path): None if entry is None else state_file(str(path), entry) for path, entry in (files or {}).items()
    }


def apply_files(files: dict[str, Any], replaces: bool, written: Mapping[str, Any]) -> None:
    if replaces:
        files.clear()
    for path, file in written.items():
        if file is None:
            files.pop(path, None)
        else:
            files[path] = file


@dataclass
class Trail:
    """One channel's way to a checkpoint: the nearest stored value, and the checkpoints whose writes follow it."""

    channel: str
    start: Any = None
    found: bool = False
    written: bool = True
    ancestors: list[str] = field(default_factory=list)  # newest first
    problems: list[Problem] = field(default_factory=list)

    def visit(self, decoder: Decoder, row: CheckpointRecord, body: Body, *, is_target: bool) -> None:
        if not is_target:
            self.ancestors.append(row.id)
        if is_target and self.channel not in body.channels:
            self.found, self.written = True, False
            return
        try:
            self.start = expand(decoder.stored(body, self.channel))
        except UnreadableError as error:
            self.problems.append(unreadable(tr("The value of `{0}`").format(self.channel), row.id, error))
        self.found = self.start is not None

    def decoded(self, decoder: Decoder, rows: Iterable[WriteRecord]) -> list[Any]:
        values = []
        for row in rows:
            if row.channel == self.channel:
                try:
                    values.append(decoder.value(row))
                except UnreadableError as error:
                    self.problems.append(
                        unreadable(tr("A write to `{0}`").format(self.channel), row.checkpoint_id, error)
                    )
        return values


def follow_trails(decoder: Decoder, lineage: Iterable[CheckpointRecord], channels: Sequence[str]) -> list[Trail]:
    """Walk from a checkpoint towards its root, only as far as some channel still lacks a stored value."""
    trails = [Trail(channel) for channel in channels]
    seen: set[str] = set()
    for row in lineage:
        open_trails = [trail for trail in trails if not trail.found]
        try:
            body = decoder.body(row)
        except UnreadableError as error:
            body = Body(None, channels, {})
            for trail in open_trails:
                trail.problems.append(unreadable(tr("The row"), row.id, error))
        for trail in open_trails:
            trail.visit(decoder, row, body, is_target=not seen)
        seen.add(row.id)
        if row.parent_id is None or all(trail.found for trail in trails):
            return trails
    for trail in trails:
        if not trail.found:
            trail.problems.append(missing_ancestor(row, loop=row.parent_id in seen))
    return trails
