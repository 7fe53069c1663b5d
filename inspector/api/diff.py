"""Differences between two entries, or between all files at two moments."""

from dataclasses import replace

from inspector.analysis.diff.last_change import find_last_change
from inspector.analysis.diff.trees import changed_files, file_patches
from inspector.analysis.diff.views import diff_view
from inspector.analysis.viewing.versions import load, moment_note, snapshot_at
from inspector.api.content import READ_BYTES
from inspector.model.address import StateAddress
from inspector.model.diff import Diff, FilePatch, TreeDiff
from inspector.model.errors import Problem
from inspector.model.files import Snapshot
from inspector.model.language import tr
from inspector.model.results import Results
from inspector.model.subjects import Comparison, Moment, Side, TreeComparison
from inspector.model.text import one_line, short_id
from inspector.sources.opened import Sources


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
    snapshot = snapshot_at(sources, Moment(address.thread_id, address.checkpoint_id))
    return find_last_change(sources.need_checkpoints(), address, snapshot)


def compare_trees(sources: Sources, trees: TreeComparison) -> TreeDiff:
    before, after = snapshot_at(sources, trees.before), snapshot_at(sources, trees.after)
    files = tuple(changed_files(before.files, after.files))
    notes = [moment_note(trees.before, before), moment_note(trees.after, after)]
    if trees.before.thread_id != trees.after.thread_id:
        notes = [_in_thread(trees.before.thread_id, notes[0]), _in_thread(trees.after.thread_id, notes[1])]
    unchanged = len(before.files.keys() | after.files.keys()) - len(files)
    return TreeDiff(trees.before, trees.after, notes[0], notes[1], files, unchanged, _problems(before, after))


def patches(
    sources: Sources, trees: TreeComparison, path: str | None = None, *, for_reading: bool = False, masked: bool = False
) -> Results[FilePatch]:
    """A patch for each changed file. `path` names one file, or a folder."""
    before, after = snapshot_at(sources, trees.before), snapshot_at(sources, trees.after)
    found = file_patches(before.files, after.files, path, for_reading=for_reading, masked=masked)
    return Results(found, (problem.message for problem in _problems(before, after)))


def _problems(before: Snapshot, after: Snapshot) -> tuple[Problem, ...]:
    return tuple(dict.fromkeys((*before.problems, *after.problems)))


def _in_thread(thread_id: str, note: str) -> str:
    return tr("thread {0} · {1}").format(one_line(short_id(thread_id), 40), note)
