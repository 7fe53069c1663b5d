"""How two versions of an entry, or two sets of files, differ."""

from dataclasses import dataclass
from typing import NamedTuple

from inspector.model.content import About, Text
from inspector.model.errors import Problem
from inspector.model.files import ChangeKind
from inspector.model.subjects import Moment


class Block(NamedTuple):
    """`before[old_start:old_end]` became `after[new_start:new_end]`."""

    changed: bool
    old_start: int
    old_end: int
    new_start: int
    new_end: int


class LineCounts(NamedTuple):
    added: int
    removed: int


@dataclass(frozen=True, slots=True)
class Diff:
    """`blocks` cover the pieces of both texts, in order. With a `refusal` there are none, and it says why."""

    before: About
    after: About
    old: Text
    new: Text
    blocks: tuple[Block, ...] = ()
    counts: LineCounts | None = None
    refusal: str | None = None
    notices: tuple[str, ...] = ()
    has_secrets: bool = False


@dataclass(frozen=True, slots=True)
class ChangedFile:
    """`counts` is None where lines weren't counted: the file is binary, unreadable or very large."""

    path: str
    change: ChangeKind
    counts: LineCounts | None
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class TreeDiff:
    before: Moment
    after: Moment
    before_note: str
    after_note: str
    files: tuple[ChangedFile, ...]
    unchanged: int
    problems: tuple[Problem, ...] = ()


@dataclass(frozen=True, slots=True)
class FilePatch:
    """`patch` is in git's format, and None if `problem` says why there can't be one."""

    path: str
    change: ChangeKind
    before_sha256: str | None
    sha256: str | None
    counts: LineCounts | None
    patch: str | None
    problem: str | None = None
