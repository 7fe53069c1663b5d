"""How two versions of an entry, or two sets of files, differ."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from inspector.model.address import Address, Place
from inspector.model.content import About, Text
from inspector.model.errors import Problem
from inspector.model.files import ChangeKind
from inspector.model.subjects import Moment
from inspector.model.writes import Version

DiffKind = ChangeKind | Literal["renamed"]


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
    by_structure: bool | None = None
    """Whether JSON was compared by what it holds. None where the versions aren't JSON."""


@dataclass(frozen=True, slots=True)
class ChangedFile:
    """`counts` is None where lines weren't counted: the file is binary, unreadable or very large.

    An entry of the Store or the disk brings its `versions`, since no source holds them. With the `place` `field`,
    `path` names a field of the thread's state.
    """

    path: str
    change: DiffKind
    counts: LineCounts | None
    problem: str | None = None
    old_path: str | None = None
    place: Place | Literal["field"] = "state"
    address: Address | None = None
    versions: tuple[Version, Version] | None = None


@dataclass(frozen=True, slots=True)
class TreeDiff:
    before: Moment
    after: Moment
    before_note: str
    after_note: str
    files: tuple[ChangedFile, ...]
    unchanged: int
    problems: tuple[Problem, ...] = ()
    all_places: bool = False
    unplaced: int = 0
    """How many writes between the two are left out, since it isn't known where they landed."""


@dataclass(frozen=True, slots=True)
class FilePatch:
    """`patch` is in git's format, and None if `problem` says why there can't be one."""

    path: str
    change: DiffKind
    before_sha256: str | None
    sha256: str | None
    counts: LineCounts | None
    patch: str | None
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class TracedPatch(FilePatch):
    """A patch that also tells where its file was and is, and whether each text is `known`, `rebuilt` or `unknown`."""

    old_path: str | None = None
    place: Place = "state"
    before_certainty: str = "known"
    certainty: str = "known"
