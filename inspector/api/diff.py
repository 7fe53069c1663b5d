"""Differences between two entries, or between all files at two moments."""

from collections.abc import Sequence
from dataclasses import fields, replace

from inspector.analysis.diff.last_change import find_last_change
from inspector.analysis.diff.places import OutsideChange, changed_fields, outside_changes
from inspector.analysis.diff.trees import VersionPair, changed_files, file_patches, is_at, version_pairs, with_renames
from inspector.analysis.diff.views import diff_view
from inspector.analysis.viewing.versions import LoadedVersion, load, moment_note, snapshot_at
from inspector.api.content import READ_BYTES
from inspector.model.address import StateAddress
from inspector.model.diff import ChangedFile, Diff, FilePatch, TreeDiff
from inspector.model.errors import NotFoundError, Problem
from inspector.model.files import Snapshot
from inspector.model.language import tr
from inspector.model.results import Results
from inspector.model.subjects import Comparison, Given, Moment, Side, TreeComparison
from inspector.model.text import one_line, short_id, visible_name
from inspector.model.writes import UNKNOWN, Version, Write
from inspector.sources.opened import Sources


def compare(
    sources: Sources,
    before: Side,
    after: Side,
    *,
    reveal: bool = False,
    thorough: bool = False,
    by_structure: bool | None = None,
) -> Diff:
    """Quick unless `thorough`: ask again with that if either text comes back `rough`."""
    old, new = load(sources, before, READ_BYTES), load(sources, after, READ_BYTES)
    diff = diff_view(old, new, reveal=reveal, thorough=thorough, by_structure=by_structure)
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


def compare_trees(
    sources: Sources, trees: TreeComparison, *, all_places: bool = False, writes: Sequence[Write] | None = None
) -> TreeDiff:
    """With renames. Within one thread, `all_places` adds the Store, the disk and the state's other fields.

    `writes` are the thread's, if the caller has them placed already.
    """
    before, after = snapshot_at(sources, trees.before), snapshot_at(sources, trees.after)
    all_places = all_places and trees.before.thread_id == trees.after.thread_id
    outside, unplaced = _outside(sources, trees, writes) if all_places else ([], 0)
    pairs = version_pairs(before.files, after.files, outside)
    unchanged = len(before.files.keys() | after.files.keys()) - len(pairs) + len(outside)
    files = tuple(changed_files(with_renames(pairs)))
    if all_places:
        log = sources.need_checkpoints().log(trees.before.thread_id)
        names = changed_fields(log, trees.before.checkpoint_id, trees.after.checkpoint_id)
        files += tuple(ChangedFile(name, "modified", None, place="field") for name in names)
    notes = [moment_note(trees.before, before), moment_note(trees.after, after)]
    if trees.before.thread_id != trees.after.thread_id:
        notes = [_in_thread(trees.before.thread_id, notes[0]), _in_thread(trees.after.thread_id, notes[1])]
    problems = _problems(before, after)
    return TreeDiff(trees.before, trees.after, notes[0], notes[1], files, unchanged, problems, all_places, unplaced)


def patches(
    sources: Sources,
    trees: TreeComparison,
    path: str | None = None,
    *,
    for_reading: bool = False,
    masked: bool = False,
    find_renames: bool = False,
    all_places: bool = False,
    writes: Sequence[Write] | None = None,
) -> Results[FilePatch]:
    """A patch for each changed file. `path` names one file, or a folder."""
    before, after = snapshot_at(sources, trees.before), snapshot_at(sources, trees.after)
    warnings = [problem.message for problem in _problems(before, after)]
    outside: list[OutsideChange] = []
    if all_places and trees.before.thread_id != trees.after.thread_id:
        warnings.append(tr("Threads share the Store and the disk, so only their State files are compared."))
    elif all_places:
        outside, unplaced = _outside(sources, trees, writes)
        warnings += [unplaced_warning(unplaced)] * bool(unplaced)
    pairs = version_pairs(before.files, after.files, outside)
    pairs = with_renames(pairs) if find_renames else pairs
    olds, news = before.files, after.files
    if path is not None:
        olds, news = ({name: file for name, file in it.items() if is_at(name, path)} for it in (olds, news))
        pairs = [it for it in pairs if is_at(it.path, path) or is_at(it.old_path or it.path, path)]
        if not (olds or news or pairs or all_places):
            raise NotFoundError(tr("Neither side has a file at {0!r}; `files` lists those that exist.").format(path))
    found = list(file_patches(pairs, olds, news, for_reading=for_reading, masked=masked))
    warnings += (_given_whole(it.path) for it in found if it.patch and it.before_certainty == "unknown")
    if find_renames or all_places:
        return Results(found, warnings)
    return Results((FilePatch(*(getattr(it, field.name) for field in fields(FilePatch))) for it in found), warnings)


def patch_text(
    sources: Sources, subject: Comparison | TreeComparison, *, masked: bool, writes: Sequence[Write] | None = None
) -> tuple[str, list[str]]:
    """What the window compares, as one patch, and what that leaves out."""
    if isinstance(subject, TreeComparison):
        in_one_thread = subject.before.thread_id == subject.after.thread_id
        results = patches(sources, subject, masked=masked, find_renames=True, all_places=in_one_thread, writes=writes)
        found, warnings = list(results), list(results.warnings)
    else:
        before, after = (_version(load(sources, side)) for side in (subject.before, subject.after))
        is_moved = before.data is not None and after.data is not None and subject.before.path != subject.after.path
        path = subject.before.path if after.data is None else subject.after.path
        pair = VersionPair(path, before, after, old_path=subject.before.path if is_moved else None)
        pairs = [pair] if is_moved or before.data != after.data or UNKNOWN in (before, after) else []
        found = list(file_patches(pairs, {}, {}, for_reading=False, masked=masked))
        warnings = [_given_whole(it.path) for it in found if it.patch and before == UNKNOWN]
    warnings += (f"{visible_name(it.path)}: {it.problem}" for it in found if it.problem)
    return "".join(it.patch or "" for it in found), warnings


def is_newer(sources: Sources, first: Side | Moment, second: Side | Moment) -> bool:
    """Whether the first is known to be the later of two moments, or of two versions of one entry."""
    if isinstance(first, StateAddress) and isinstance(second, StateAddress):
        first, second = (Moment(it.thread_id, it.checkpoint_id) for it in (first, second))
    if isinstance(first, Moment) and isinstance(second, Moment):
        # Checkpoint ids sort by time, and now comes after a thread's last checkpoint.
        times = [(snapshot_at(sources, it).checkpoint_id, it.checkpoint_id is None) for it in (first, second)]
        return times[0] > times[1]
    if not isinstance(second, Given) or second.address is None:
        return False
    if not isinstance(first, Given) or first.address != second.address:
        return first == second.address
    from inspector.api.versions import entry_history

    versions = [it.version.data for it in entry_history(sources, second.address).revisions]
    places = [versions.index(it.version.data) for it in (first, second) if it.version.data in versions]
    return places != sorted(places)


def unplaced_warning(count: int) -> str:
    said = tr("Writes left out, since it isn't known where they landed: {0}. Open their source, or give a route.")
    return said.format(count)


def _outside(
    sources: Sources, trees: TreeComparison, writes: Sequence[Write] | None
) -> tuple[list[OutsideChange], int]:
    from inspector.api.writes import thread_writes

    thread_id = trees.before.thread_id
    writes = thread_writes(sources, thread_id).writes if writes is None else writes
    log = sources.need_checkpoints().log(thread_id)
    return outside_changes(log, writes, trees.before.checkpoint_id, trees.after.checkpoint_id)


def _version(loaded: LoadedVersion) -> Version:
    return Version(loaded.data) if loaded.is_known else UNKNOWN


def _given_whole(path: str) -> str:
    return tr("{0}: nothing records what it held before, so the patch gives it whole.").format(visible_name(path))


def _problems(before: Snapshot, after: Snapshot) -> tuple[Problem, ...]:
    return tuple(dict.fromkeys((*before.problems, *after.problems)))


def _in_thread(thread_id: str, note: str) -> str:
    return tr("thread {0} · {1}").format(one_line(short_id(thread_id), 40), note)
