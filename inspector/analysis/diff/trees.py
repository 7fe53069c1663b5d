"""Differences between two sets of a thread's files."""

import time
from collections.abc import Iterator, Mapping

from inspector.analysis.diff.lines import line_counts
from inspector.analysis.diff.patch import applies_safely, git_patch, is_binary
from inspector.analysis.viewing.display import TEXT_BYTES
from inspector.model.diff import ChangedFile, FilePatch
from inspector.model.errors import NotFoundError
from inspector.model.files import File, FileChange, changes_between
from inspector.model.language import tr
from inspector.model.progress import track

Files = Mapping[str, File]

_COUNTING_SECONDS = 1.0


def changed_files(before: Files, after: Files) -> Iterator[ChangedFile]:
    """Lines are counted for a second at most, and never in binary or very large files."""
    deadline = time.monotonic() + _COUNTING_SECONDS
    for change in track(changes_between(before, after)):
        old = before.get(change.path)
        problem = _problem(old, change)
        versions = _data(old), _data(change.file)
        countable = not problem and not any(len(it or b"") > TEXT_BYTES or is_binary(it) for it in versions)
        counts = line_counts(*versions) if countable and time.monotonic() < deadline else None
        yield ChangedFile(change.path, change.change, counts, problem)


def file_patches(
    before: Files, after: Files, path: str | None, *, for_reading: bool, masked: bool
) -> Iterator[FilePatch]:
    """A patch for each changed file. `path` names one file, or a folder."""
    if path is not None:
        before, after = ({name: file for name, file in it.items() if _is_at(name, path)} for it in (before, after))
        if not before and not after:
            raise NotFoundError(tr("Neither side has a file at {0!r}; `files` lists those that exist.").format(path))
    for change in track(changes_between(before, after), tr("Comparing files")):
        old, new = before.get(change.path), change.file
        problem = _problem(old, change) or (None if for_reading else _refusal(change.path, before, after))
        text, counts = None, None
        if not problem:
            text, counts = git_patch(change.path, _data(old), _data(new), for_reading=for_reading, masked=masked)
        before_sha256, sha256 = (file.sha256 if file else None for file in (old, new))
        yield FilePatch(change.path, change.change, before_sha256, sha256, counts, text, problem)


def _refusal(path: str, before: Files, after: Files) -> str | None:
    """Why `git apply` would not take a patch to this path."""
    if not applies_safely(path):
        return tr("git refuses its path, so it is left out; `cat` prints each version.")
    if _is_below_a_file(path, before) or _is_below_a_file(path, after):
        return tr("A file has the name of its folder, so it is left out; ask for it alone with --path.")
    return None


def _is_at(name: str, path: str) -> bool:
    folder = path.strip("/")
    return not folder or f"{name.lstrip('/')}/".startswith(f"{folder}/")


def _is_below_a_file(path: str, files: Files) -> bool:
    """State allows `/a` beside `/a/b`, and no disk does."""
    return path in files and any(path[:at] in files for at, letter in enumerate(path) if letter == "/")


def _data(file: File | None) -> bytes | None:
    return file.data if file else None


def _problem(old: File | None, change: FileChange) -> str | None:
    return next((file.problem for file in (old, change.file) if file and file.problem), None)
