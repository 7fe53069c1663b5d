"""A file's bytes, and how files change."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from inspector.model.errors import Problem

ChangeKind = Literal["added", "modified", "deleted"]

OVERFLOW_FOLDERS = ("large_tool_results", "conversation_history", "blobs")
_BLOB = re.compile(r"(.*)/blobs/[0-9a-f]{64}")


@dataclass(frozen=True)
class File:
    """`data` is what the agent would download. It is empty when `problem` says why it can't be read."""

    path: str
    data: bytes
    problem: str | None = None

    @property
    def size(self) -> int | None:
        return None if self.problem else len(self.data)

    @cached_property
    def sha256(self) -> str | None:
        return None if self.problem else hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True, slots=True)
class FileChange:
    """`file` is the new version, and None for a deletion."""

    path: str
    change: ChangeKind
    file: File | None


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A thread's files at one checkpoint. `pending` lists what finished tasks changed since it.

    With a `node`, the graph itself keeps no files, and these are from the last run of the agent at that node.
    """

    checkpoint_id: str
    step: int | None
    files: Mapping[str, File]
    pending: tuple[FileChange, ...] = ()
    problems: tuple[Problem, ...] = ()
    node: str | None = None
    node_checkpoint_id: str | None = None
    nested: bool = False
    """The checkpoint is of a graph inside another, and `step` is that graph's own count."""


def changes_between(
    before: Mapping[str, File], after: Mapping[str, File], paths: Iterable[str] | None = None
) -> tuple[FileChange, ...]:
    """By path. `paths` are all that can differ, where that is known."""
    changes = []
    for path in sorted(before.keys() | after.keys() if paths is None else paths):
        old, new = before.get(path), after.get(path)
        if old is not new and old != new:
            changes.append(FileChange(path, "deleted" if new is None else "added" if old is None else "modified", new))
    return tuple(changes)


def overflow_folder(path: str) -> str | None:
    """The folder of the agent's own overflow that holds this path, if any.

    `artifacts_root` may put them at any depth. `blobs` is a common name, so there the file must be named as a blob.
    """
    folders = path.strip("/").split("/")[:-1]
    if folders[:1] == ["blobs"] or (folders[-1:] == ["blobs"] and blob_root(path) is not None):
        return "blobs"
    return next((name for name in folders if name in OVERFLOW_FOLDERS and name != "blobs"), None)


def blob_root(path: str) -> str | None:
    """What comes before `/blobs/` in the path of an offloaded picture or other binary block. None for other paths."""
    found = _BLOB.fullmatch(path)
    return found[1] if found else None
