"""Deleting what a plan found, a short transaction at a time."""

from collections.abc import Iterator, Sequence
from functools import partial

from inspector.cleanup.plan import Plan
from inspector.cleanup.recording import Recording
from inspector.cleanup.undo_records import Batch
from inspector.model.cleanup import Progress, Skipped, SkipReason, Ticks, in_words
from inspector.model.errors import CancelledError, InspectorError
from inspector.model.language import tr
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import Found

ITEMS_PER_BATCH = 2_000
THREADS_PER_BATCH = 50
_BYTES_PER_BATCH = 4_000_000


def delete(sources: Sources, plan: Plan, ticks: Ticks, *, erase: bool) -> Iterator[Progress]:
    chosen = plan.found if ticks == Ticks() else [found for row, found in enumerate(plan.found) if row in ticks]
    progress = Progress(len(chosen))
    yield progress
    if not chosen:
        return
    description = in_words(plan.selection, str)
    with Recording(sources, plan.target, "erase" if erase else "delete", plan.noun, description) as recording:
        for batch in _batches(chosen, THREADS_PER_BATCH if plan.noun == "thread" else ITEMS_PER_BATCH):
            if plan.stopped:
                return
            skipped: list[Skipped] = []
            try:
                deleted = set(recording.commit(partial(_delete_unchanged, recording, plan, batch, skipped)).keys)
            except CancelledError:
                raise
            except InspectorError as error:
                raise type(error)(" ".join((str(error), *_so_far(progress, recording.undo_id)))) from error
            plan.deleted += (found for found in batch if found.key in deleted)
            done, left = progress.done + len(deleted), progress.skipped + len(skipped)
            progress = Progress(len(chosen), done, left, recording.undo_id, tuple(skipped))
            yield progress


def _delete_unchanged(recording: Recording, plan: Plan, batch: Sequence[Found], skipped: list[Skipped]) -> Batch:
    writer = recording.writer
    marks = plan.marks(writer.query, [found.key for found in batch])
    keys = [found.key for found in batch if marks.get(found.key) == found.mark]
    skipped[:] = (
        plan.target.skipped(found.key, "changed" if found.key in marks else _why_missing(found))
        for found in batch
        if marks.get(found.key) != found.mark
    )
    if not keys:
        return Batch((), (), ())
    before = [writer.read(rows, keys) for rows in recording.tables]
    for rows, held in reversed(list(zip(recording.tables, before, strict=True))):
        if held:
            writer.delete(rows, keys, len(held))
    return Batch(keys, before, [()] * len(before))


def _why_missing(found: Found) -> SkipReason:
    """The reader replaces bytes that aren't text, and no row has the name that results."""
    return "misnamed" if any("\ufffd" in str(part) for part in found.key) else "gone"


def _batches(chosen: Sequence[Found], most: int) -> Iterator[Sequence[Found]]:
    start = size = 0
    for end, found in enumerate(chosen, 1):
        size += found.size
        if end - start == most or size >= _BYTES_PER_BATCH or end == len(chosen):
            yield chosen[start:end]
            start, size = end, 0


def _so_far(progress: Progress, undo_id: str | None) -> Iterator[str]:
    if progress.done:
        yield tr("Deleted before that: {0:,} of {1:,}.").format(progress.done, progress.total)
    if undo_id:
        yield tr("Change {0} undoes whatever went.").format(undo_id)
