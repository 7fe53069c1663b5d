"""Deleting what a plan found, a short transaction at a time."""

from collections.abc import Generator, Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from inspector.cleanup.copies import file_digests
from inspector.cleanup.plan import Plan
from inspector.cleanup.recording import Recording
from inspector.cleanup.undo_records import Batch
from inspector.model.cleanup import Action, ChangeTotals, Skipped, SkipReason, Ticks, in_words
from inspector.model.errors import CancelledError, InspectorError
from inspector.model.language import tr
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import CandidateRow, Key

ITEMS_PER_BATCH = 2_000
THREADS_PER_BATCH = 50
BYTES_PER_BATCH = 4_000_000
_NOTHING = Batch((), (), ())


def delete(sources: Sources, plan: Plan, ticks: Ticks, *, erase: bool) -> Iterator[ChangeTotals]:
    chosen = plan.ticked(ticks)
    progress = ChangeTotals(len(chosen))
    yield progress
    if not chosen:
        return
    description = in_words(plan.selection, str)
    action: Action = "erase" if erase else "delete"
    large = any(_is_large(plan, found) for found in chosen)
    with Recording(sources, plan.target, action, plan.noun, description, large=large) as recording:
        for batch in _batches(chosen, THREADS_PER_BATCH if plan.noun == "thread" else ITEMS_PER_BATCH):
            if plan.stopped:
                return
            skipped: list[Skipped] = []
            try:
                change = partial(_delete_unchanged, recording, plan, batch, skipped)
                if _is_large(plan, batch[0]):
                    copied = None if erase else (yield from _copy(recording, plan, batch[0], progress))
                    if plan.stopped:
                        return
                    change = partial(_delete_large, recording, plan, batch[0], copied, skipped)
                gone = recording.commit(change)
            except CancelledError:
                raise
            except InspectorError as error:
                raise type(error)(" ".join((str(error), *_so_far(progress, recording.undo_id)))) from error
            deleted = set(gone.keys)
            plan.deleted += (found for found in batch if found.key in deleted)
            if deleted and plan.noun == "item" and sources.checkpoints:
                plan.deleted_files.update(file_digests(plan.target, recording.tables[0].columns, gone.before[0]))
            done, left = progress.done + len(deleted), progress.skipped + len(skipped)
            progress = ChangeTotals(len(chosen), done, left, recording.undo_id, tuple(skipped))
            yield progress


def _delete_unchanged(recording: Recording, plan: Plan, batch: Sequence[CandidateRow], skipped: list[Skipped]) -> Batch:
    writer = recording.writer
    keys = _as_previewed(recording, plan, batch, skipped)
    if not keys:
        return _NOTHING
    before = [writer.read(rows, keys) for rows in recording.tables]
    for rows, held in reversed(list(zip(recording.tables, before, strict=True))):
        if held:
            writer.delete(rows, keys, len(held))
    return Batch(keys, before, [()] * len(before))


def _is_large(plan: Plan, found: CandidateRow) -> bool:
    """Such a thread has a transaction to itself, and is copied before it."""
    return plan.noun == "thread" and found.size >= BYTES_PER_BATCH


def _copy(
    recording: Recording, plan: Plan, found: CandidateRow, progress: ChangeTotals
) -> Generator[ChangeTotals, None, Hashable]:
    """Copy a large thread to the undo file. Returns the fingerprint that it had before the first row was read."""
    with recording.writer.reading():
        fingerprint = _fingerprint(recording, found.key)
    size = 0
    with closing(recording.copy(found.key)) as pages:
        for page_size in pages:
            size += page_size
            yield replace(progress, newly_skipped=(), copied=min(size / found.size, 1.0))
            if plan.stopped:
                break
    return fingerprint


def _delete_large(
    recording: Recording, plan: Plan, found: CandidateRow, copied: Hashable, skipped: list[Skipped]
) -> Batch:
    """`copied` is the fingerprint of what the undo file holds, and None for an erasure."""
    keys = _as_previewed(recording, plan, [found], skipped)
    if not keys:
        return _NOTHING
    # A mark misses a row that was replaced by one of the same size.
    if copied is not None and _fingerprint(recording, found.key) != copied:
        skipped.append(plan.target.skipped(found.key, "changed"))
        return _NOTHING
    for rows in reversed(recording.tables):
        recording.writer.delete(rows, keys, sum(recording.writer.counts(rows, keys).values()))
    no_rows = [()] * len(recording.tables)
    return Batch(keys, no_rows, no_rows)


def _fingerprint(recording: Recording, key: Key) -> Hashable:
    return tuple(recording.writer.fingerprint(rows, key) for rows in recording.tables)


def _as_previewed(recording: Recording, plan: Plan, batch: Sequence[CandidateRow], skipped: list[Skipped]) -> list[Key]:
    """The keys whose marks are still those of the preview. The others replace what `skipped` held."""
    marks = plan.marks(recording.writer.query, [found.key for found in batch])
    skipped[:] = (
        plan.target.skipped(found.key, "changed" if found.key in marks else _why_missing(found))
        for found in batch
        if marks.get(found.key) != found.mark
    )
    return [found.key for found in batch if marks.get(found.key) == found.mark]


def _why_missing(found: CandidateRow) -> SkipReason:
    """The reader replaces bytes that aren't text, and no row has the name that results."""
    return "misnamed" if any("\ufffd" in str(part) for part in found.key) else "gone"


def _batches(chosen: Sequence[CandidateRow], most: int) -> Iterator[Sequence[CandidateRow]]:
    start = size = 0
    for end, found in enumerate(chosen, 1):
        size += found.size
        if end - start == most or end == len(chosen) or size + chosen[end].size >= BYTES_PER_BATCH:
            yield chosen[start:end]
            start, size = end, 0


def _so_far(progress: ChangeTotals, undo_id: str | None) -> Iterator[str]:
    if progress.done:
        yield tr("Deleted before that: {0:,} of {1:,}.").format(progress.done, progress.total)
    if undo_id:
        yield tr("Change {0} undoes whatever went.").format(undo_id)
