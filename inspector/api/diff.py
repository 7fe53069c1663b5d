"""Differences between two entries, or between all files at two moments."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

from inspector.analysis.diff.lines import line_counts
from inspector.analysis.diff.patch import applies_safely, git_patch, is_binary
from inspector.analysis.diff.views import diff_view
from inspector.analysis.viewing.display import TEXT_BYTES
from inspector.analysis.viewing.versions import load, moment_note, snapshot_at
from inspector.api.content import READ_BYTES
from inspector.model.address import StateAddress
from inspector.model.diff import ChangedFile, Diff, FilePatch, TreeDiff
from inspector.model.errors import NotFoundError, Problem
from inspector.model.files import File, FileChange, changes_between
from inspector.model.language import tr
from inspector.model.subjects import Comparison, Given, Moment, Side, TreeComparison
from inspector.model.text import one_line, short_id
from inspector.model.writes import ABSENT, UNKNOWN
from inspector.sources.opened import Sources

_COUNTING_SECONDS = 1.0


def compare(sources: Sources, before: Side, after: Side, *, reveal: bool = False, thorough: bool = False) -> Diff:
    """Quick unless `thorough`: ask again with that if either text comes back `rough`."""
    old, new = load(sources, before, READ_BYTES), load(sources, after, READ_BYTES)
    diff = diff_view(old, new, reveal=reveal, thorough=thorough)
    if isinstance(before, StateAddress) and isinstance(after, StateAddress) and before.thread_id != after.thread_id:
        return replace(
            diff,
            before=replace(diff.before, note=_in_thread(before.thread_id, diff.before.note)),
            after=replace(diff.after, note=_in_thread(after.thread_id, diff.after.note)),
        )
    return diff


def last_change(sources: Sources, address: StateAddress) -> Comparison:
    """The latest change to a thread's file, at or before the address's checkpoint."""
    thread_id, path = address.thread_id, address.path
    snapshot = snapshot_at(sources, Moment(thread_id, address.checkpoint_id))
    saved_at = snapshot.node_checkpoint_id or snapshot.checkpoint_id
    if any(change.path == path for change in snapshot.pending):
        return Comparison(replace(address, checkpoint_id=saved_at), address)
    log = sources.need_checkpoints().log(thread_id)
    for checkpoint in reversed(log.ancestry(saved_at)):
        if any(change.path == path for change in checkpoint.changes):
            after = replace(address, checkpoint_id=checkpoint.checkpoint_id)
            if checkpoint.parent_id in log.by_id:
                return Comparison(replace(address, checkpoint_id=checkpoint.parent_id), after)
            if checkpoint.parent_id is None and sources.need_checkpoints().keeps_history:
                return Comparison(Given(None, path, ABSENT, tr("before the thread began")), after)
            return Comparison(Given(None, path, UNKNOWN, tr("earlier checkpoints are not kept")), after)
    return Comparison(address, address)


def compare_trees(sources: Sources, trees: TreeComparison) -> TreeDiff:
    before, after = snapshot_at(sources, trees.before), snapshot_at(sources, trees.after)
    deadline = time.monotonic() + _COUNTING_SECONDS
    files = []
    for change in changes_between(before.files, after.files):
        sources.cancellation.check()
        old = before.files.get(change.path)
        problem = _problem(old, change)
        versions = _data(old), _data(change.file)
        countable = not problem and not any(len(it or b"") > TEXT_BYTES or is_binary(it) for it in versions)
        counts = line_counts(*versions) if countable and time.monotonic() < deadline else None
        files.append(ChangedFile(change.path, change.change, counts, problem))
    notes = [moment_note(trees.before, before), moment_note(trees.after, after)]
    if trees.before.thread_id != trees.after.thread_id:
        notes = [_in_thread(trees.before.thread_id, notes[0]), _in_thread(trees.after.thread_id, notes[1])]
    unchanged = len(before.files.keys() | after.files.keys()) - len(files)
    return TreeDiff(
        trees.before, trees.after, notes[0], notes[1], tuple(files), unchanged, tree_problems(sources, trees)
    )


def tree_problems(sources: Sources, trees: TreeComparison) -> tuple[Problem, ...]:
    before, after = snapshot_at(sources, trees.before), snapshot_at(sources, trees.after)
    return tuple(dict.fromkeys((*before.problems, *after.problems)))


def patches(
    sources: Sources, trees: TreeComparison, path: str | None = None, *, for_reading: bool = False, masked: bool = False
) -> Iterator[FilePatch]:
    """A patch for each changed file. `path` names one file, or a folder."""
    before, after = snapshot_at(sources, trees.before).files, snapshot_at(sources, trees.after).files
    if path is not None:
        before, after = ({name: file for name, file in it.items() if _is_at(name, path)} for it in (before, after))
        if not before and not after:
            raise NotFoundError(tr("Neither side has a file at {0!r}; `files` lists those that exist.").format(path))
    for change in changes_between(before, after):
        sources.cancellation.check()
        old, new = before.get(change.path), change.file
        problem = _problem(old, change)
        if not problem and not for_reading and not applies_safely(change.path):
            problem = tr("git refuses its path, so it is left out; `cat` prints each version.")
        if not problem and not for_reading and any(_is_below_a_file(change.path, it) for it in (before, after)):
            problem = tr("A file has the name of its folder, so it is left out; ask for it alone with --path.")
        text, counts = None, None
        if not problem:
            text, counts = git_patch(change.path, _data(old), _data(new), for_reading=for_reading, masked=masked)
        hashes = (file.sha256 if file else None for file in (old, new))
        yield FilePatch(change.path, change.change, next(hashes), next(hashes), counts, text, problem)


def _is_at(name: str, path: str) -> bool:
    folder = path.strip("/")
    return not folder or f"{name.lstrip('/')}/".startswith(f"{folder}/")


def _is_below_a_file(path: str, files: Mapping[str, File]) -> bool:
    """State allows `/a` beside `/a/b`, and no disk does."""
    return path in files and any(path[:at] in files for at, letter in enumerate(path) if letter == "/")


def _data(file: File | None) -> bytes | None:
    return file.data if file else None


def _problem(old: File | None, change: FileChange) -> str | None:
    return next((file.problem for file in (old, change.file) if file and file.problem), None)


def _in_thread(thread_id: str, note: str) -> str:
    return tr("thread {0} · {1}").format(one_line(short_id(thread_id), 40), note)
