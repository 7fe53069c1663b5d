"""Differences between two sets of files: as a list, and as patches."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from inspector.analysis.diff.lines import line_counts
from inspector.analysis.diff.patch import applies_safely, git_patch, is_binary
from inspector.analysis.diff.places import OutsideChange
from inspector.analysis.diff.renames import find_renames
from inspector.analysis.viewing.display import TEXT_BYTES
from inspector.model.address import Address, Place
from inspector.model.diff import ChangedFile, DiffKind, TracedPatch
from inspector.model.files import File, changes_between
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.writes import ABSENT, UNKNOWN, Version

Files = Mapping[str, File]

_COUNTING_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class VersionPair:
    """A file on both sides. `old_path` is set if it was renamed, and `address` if it is in the Store or on disk."""

    path: str
    before: Version
    after: Version
    place: Place = "state"
    address: Address | None = None
    old_path: str | None = None
    problem: str | None = None

    @property
    def change(self) -> DiffKind:
        if self.old_path is not None:
            return "renamed"
        return "deleted" if self.after == ABSENT else "added" if self.before == ABSENT else "modified"


def version_pairs(before: Files, after: Files, outside: Iterable[OutsideChange] = ()) -> list[VersionPair]:
    """The files that differ: State's by path, and then those `outside`."""
    pairs = []
    for change in changes_between(before, after):
        files = before.get(change.path), change.file
        old, new = (ABSENT if it is None else UNKNOWN if it.problem else Version(it.data) for it in files)
        pairs.append(
            VersionPair(change.path, old, new, problem=next((it.problem for it in files if it and it.problem), None))
        )
    for place, path, address, old, new in outside:
        old, new = (ABSENT if it.data is None and it != UNKNOWN else it for it in (old, new))
        pairs.append(VersionPair(path, old, new, place, address))
    return pairs


def with_renames(pairs: Sequence[VersionPair]) -> list[VersionPair]:
    """A file that moved within its place becomes one pair."""
    sides: dict[tuple[Place, DiffKind], dict[str, bytes]] = defaultdict(dict)
    for pair in pairs:
        if (data := pair.before.data or pair.after.data) and not pair.problem and applies_safely(pair.path):
            sides[pair.place, pair.change][pair.path] = data
    moves = {
        (place, path): old_path
        for place in {place for place, _ in sides}
        for path, old_path in find_renames(sides[place, "deleted"], sides[place, "added"]).items()
    }
    deleted = {(it.place, it.path): it for it in pairs if it.change == "deleted"}
    moved = {(place, old_path) for (place, _), old_path in moves.items()}
    return [
        replace(pair, old_path=old_path, before=deleted[pair.place, old_path].before)
        if pair.change == "added" and (old_path := moves.get((pair.place, pair.path)))
        else pair
        for pair in pairs
        if not (pair.change == "deleted" and (pair.place, pair.path) in moved)
    ]


def changed_files(pairs: Iterable[VersionPair]) -> Iterator[ChangedFile]:
    """Lines are counted for a second at most, and never in binary or very large files."""
    deadline = time.monotonic() + _COUNTING_SECONDS
    for pair in track(pairs):
        versions = pair.before, pair.after
        countable = not any(it == UNKNOWN or len(it.data or b"") > TEXT_BYTES or is_binary(it.data) for it in versions)
        counts = line_counts(pair.before.data, pair.after.data) if countable and time.monotonic() < deadline else None
        given = None if pair.place == "state" else versions
        yield ChangedFile(pair.path, pair.change, counts, pair.problem, pair.old_path, pair.place, pair.address, given)


def file_patches(
    pairs: Sequence[VersionPair], before: Files, after: Files, *, for_reading: bool, masked: bool
) -> Iterator[TracedPatch]:
    """A patch for each pair. Where the earlier text isn't known, it gives the later one whole."""
    for pair in track(pairs, tr("Comparing files")):
        problem = pair.problem or _lacking(pair) or (None if for_reading else _refusal(pair, before, after))
        old, new, text, counts = pair.before.data, pair.after.data, None, None
        if not problem:
            text, counts = git_patch(
                pair.path, old, new, old_path=pair.old_path, for_reading=for_reading, masked=masked
            )
        before_sha256, sha256 = (None if it is None else File(pair.path, it).sha256 for it in (old, new))
        yield TracedPatch(
            pair.path,
            pair.change,
            before_sha256,
            sha256,
            None if pair.before == UNKNOWN else counts,
            text,
            problem,
            pair.old_path,
            pair.place,
            pair.before.certainty,
            pair.after.certainty,
        )


def is_at(name: str, path: str) -> bool:
    """Whether `path` names this file, or a folder that holds it."""
    folder = path.strip("/")
    return not folder or f"{name.lstrip('/')}/".startswith(f"{folder}/")


def _lacking(pair: VersionPair) -> str | None:
    if pair.after == UNKNOWN or (pair.before == UNKNOWN and pair.after.data is None):
        return tr("Nothing records its text, so it is left out of the patch.")
    return None


def _refusal(pair: VersionPair, before: Files, after: Files) -> str | None:
    """Why `git apply` would not take a patch to this path."""
    if not applies_safely(pair.path):
        return tr("git refuses its path, so it is left out; `cat` prints each version.")
    if _is_below_a_file(pair.old_path or pair.path, before) or _is_below_a_file(pair.path, after):
        return tr("A file has the name of its folder, so it is left out; ask for it alone with --path.")
    return None


def _is_below_a_file(path: str, files: Files) -> bool:
    """State allows `/a` beside `/a/b`, and no disk does."""
    return path in files and any(path[:at] in files for at, letter in enumerate(path) if letter == "/")
