"""Deleting what a plan found, a short step at a time."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing
from functools import partial

from inspector.cleanup.copies import file_digests
from inspector.cleanup.plan import Plan
from inspector.cleanup.recording import Recording
from inspector.model.cleanup import OfUser, Outcome, Ticks
from inspector.model.errors import CancelledError, InspectorError
from inspector.model.language import tr
from inspector.model.progress import Progress, report
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import open_writer
from inspector.sources.writable.protocols import CandidateRow, ThreadWriter, WritableStore, Writer

ITEMS_PER_BATCH = 2_000
THREADS_PER_BATCH = 50
BYTES_PER_BATCH = 4_000_000


def delete(
    sources: Sources, plan: Plan, ticks: Ticks, *, erase: bool, as_part: tuple[OfUser, str] | None = None
) -> Outcome:
    """If it fails or is interrupted, `plan.outcome` says how far it came. `as_part` names its undo file."""
    chosen = plan.ticked(ticks)
    outcome = plan.outcome = Outcome(len(chosen))
    if not chosen:
        return outcome
    # Leaving freed space as it is shortens a large deletion's lock.
    wipe = True if erase else False if any(_is_large(plan, found) for found in chosen) else None
    selection, change_id = as_part or (plan.selection, None)
    with (
        open_writer(sources, plan.target, plan.noun, wipe=wipe) as writer,
        Recording(
            plan.target, writer.tables, "erase" if erase else "delete", plan.noun, selection, change_id=change_id
        ) as recording,
    ):
        for batch in batches(chosen, THREADS_PER_BATCH if plan.noun == "thread" else ITEMS_PER_BATCH):
            report(Progress(tr("Deleting"), outcome.done + len(outcome.skipped), outcome.total))
            if plan.stopped:
                break
            try:
                _delete_batch(sources, plan, writer, recording, batch, erase)
            except CancelledError:
                raise
            except InspectorError as error:
                raise type(error)(" ".join((str(error), *_so_far(outcome, recording.undo_id)))) from error
    return outcome


def _delete_batch(
    sources: Sources, plan: Plan, writer: Writer, recording: Recording, batch: Sequence[CandidateRow], erase: bool
) -> None:
    step = partial(writer.delete, batch)
    if isinstance(writer, ThreadWriter) and _is_large(plan, batch[0]):
        checksum = None if erase else _copy(plan, writer, recording, batch[0])
        if plan.stopped:
            return
        step = partial(writer.delete_large, batch[0], checksum)
    gone, left = recording.commit(step)
    plan.deleted += (found for found in batch if found.key not in left)
    plan.undo_ids.update(filter(None, [recording.undo_id]))
    if erase and gone.keys and plan.noun == "item" and sources.checkpoints and isinstance(plan.target, WritableStore):
        plan.deleted_files.update(file_digests(plan.target, writer.tables, gone))
    plan.outcome.done += len(gone.keys)
    plan.outcome.skipped += (plan.target.skipped(*pair) for pair in left.items())
    plan.outcome.undo_id = recording.undo_id


def _is_large(plan: Plan, found: CandidateRow) -> bool:
    """Such a thread has a step to itself, and is copied before it."""
    return plan.noun == "thread" and found.size >= BYTES_PER_BATCH


def _copy(plan: Plan, writer: ThreadWriter, recording: Recording, found: CandidateRow) -> Hashable:
    """Copy a large thread to the undo file. Returns the checksum that it had before the first row was read."""
    checksum, size = writer.checksum(found.key), 0
    with closing(writer.pages(found.key)) as pages:
        for page in pages:
            size += recording.copy(page)
            report(Progress(tr("Copying a large thread"), min(size, found.size), found.size))
            if plan.stopped:
                break
    return checksum


def batches(chosen: Sequence[CandidateRow], most: int) -> Iterator[Sequence[CandidateRow]]:
    start = size = 0
    for end, found in enumerate(chosen, 1):
        size += found.size
        if end - start == most or end == len(chosen) or size + chosen[end].size >= BYTES_PER_BATCH:
            yield chosen[start:end]
            start, size = end, 0


def _so_far(outcome: Outcome, undo_id: str | None) -> Iterator[str]:
    if outcome.done:
        yield tr("Deleted before that: {0:,} of {1:,}.").format(outcome.done, outcome.total)
    if undo_id:
        yield tr("Change {0} undoes whatever went.").format(undo_id)
