"""Copying what a preview found, a page at a time. A move deletes an original only after its copy is committed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import NamedTuple

from inspector.analysis.store_differences import same_value
from inspector.cleanup.copy_fitting import vectors_of
from inspector.cleanup.copy_plan import CopyJob, marks_of
from inspector.cleanup.moves import other_half
from inspector.cleanup.recording import Recording
from inspector.cleanup.undo_file import new_change_id
from inspector.cleanup.undo_records import OtherHalf
from inspector.model.cleanup import Action
from inspector.model.copying import ROWS_LISTED, CopyOutcome
from inspector.model.errors import CancelledError, InspectorError, SourceError
from inspector.model.language import tr
from inspector.model.progress import Progress, report
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import open_writer
from inspector.sources.writable.protocols import CandidateRow, Key, StoreWriter, WholeItem, WritableStore
from inspector.system.garbage import collector_paused


class _Side(NamedTuple):
    store: WritableStore
    writer: StoreWriter
    recording: Recording


def copy(job: CopyJob) -> CopyOutcome:
    """If it fails or is stopped, `job.outcome` says how far it came."""
    if job.refusal:
        raise SourceError(job.refusal)
    outcome, total, move = CopyOutcome(), job.counts.total(), job.request.move
    job.outcome, job.stopped = outcome, False
    with ExitStack() as stack:
        source = None
        if move and job.source:
            ids = new_change_id(), new_change_id()
            halves = other_half(job.from_sources, ids[1]), other_half(job.to_sources, ids[0])
            target = stack.enter_context(_opened(job, job.to_sources, job.target, "move", ids[0], halves[0]))
            source = stack.enter_context(_opened(job, job.from_sources, job.source, "move out", ids[1], halves[1]))
        else:
            target = stack.enter_context(_opened(job, job.to_sources, job.target, "copy"))
        stage = tr("Moving") if move else tr("Copying")
        try:
            report(Progress(stage, 0, total))
            for page in job.pages():
                if job.stopped:
                    break
                _copy_page(job, page, target, source)
                report(Progress(stage, min(outcome.copied + outcome.skipped, total), total))
        except CancelledError:
            raise
        except InspectorError as error:
            raise SourceError(" ".join((str(error), *_so_far(outcome, target.recording.undo_id)))) from error
        finally:
            outcome.undo_id = target.recording.undo_id
    return outcome


@contextmanager
def _opened(
    job: CopyJob,
    sources: Sources,
    store: WritableStore,
    action: Action,
    change_id: str | None = None,
    half: OtherHalf | None = None,
) -> Iterator[_Side]:
    with (
        open_writer(sources, store, "item") as writer,
        Recording(store, writer.tables, action, "item", job.described, change_id=change_id, other_half=half) as made,
    ):
        assert isinstance(writer, StoreWriter)
        yield _Side(store, writer, made)


@collector_paused()
def _copy_page(job: CopyJob, page: Sequence[WholeItem], target: _Side, source: _Side | None) -> None:
    items = _as_previewed(job, page)
    originals = _originals(job, source.store, items) if source else {}
    items = dict(zip(items, _dated(job.source, job.fitting.fitted([*items.values()])), strict=True))
    bases = _bases(job, items)
    left = target.recording.commit(partial(target.writer.copy_in, items, bases))[1] if items else {}
    _skip(job, items, [*left])
    if source and items:
        _delete_originals(job, source, {key: originals[key] for key in items}, items, bases)
    job.outcome.copied += len(items)


def _as_previewed(job: CopyJob, page: Sequence[WholeItem]) -> dict[Key, WholeItem]:
    """Those that the preview would copy, and that still have the value that it saw, by their keys in the target."""
    keys = job.keys(page)
    marks, items = marks_of(keys, page), dict(zip(keys, page, strict=True))
    if hash(tuple(marks)) not in job.whole_pages:
        for key, mark in zip(keys, marks, strict=True):
            if mark in job.copying or key not in items:
                continue
            if mark in job.left_out:
                job.outcome.skipped += 1
                del items[key]
            else:
                _skip(job, items, [key])
    return items


def _originals(job: CopyJob, source: WritableStore, items: dict[Key, WholeItem]) -> dict[Key, CandidateRow]:
    """Marked before the copy is made, so that one that is written meanwhile is not deleted."""
    names = {key: (source.prefix(item.namespace), item.key) for key, item in items.items()}
    held = source.held([*names.values()])
    # Where a value has a native form, the two readers spell it differently.
    is_same = {
        key: name in held and (items[key].native or held[name].value == items[key].value) for key, name in names.items()
    }
    _skip(job, items, [key for key in names if not is_same[key]])
    return {key: held[names[key]].row for key in items}


def _bases(job: CopyJob, items: dict[Key, WholeItem]) -> dict[Key, bytes]:
    """The values that the preview said would be replaced. Where a value stays the same, so may its vectors."""
    if not job.counts["replaced"] + job.counts["finished"]:
        return {}
    held = job.target.held([*items])
    bases = {key: it.value for key, it in held.items() if hash((key, it.value)) in job.replacing}
    bare = [key for key, base in bases.items() if not items[key].vectors and same_value(base, items[key].value)]
    there = [items[key]._replace(namespace=job.destination(items[key].namespace)) for key in bare]
    for key, vectors in zip(bare, vectors_of(job.target.store, there), strict=True):
        items[key] = items[key]._replace(vectors=vectors, vector_times=None)
    return bases


def _dated(source: WritableStore | None, page: Sequence[WholeItem]) -> Sequence[WholeItem]:
    if source is None or not any(item.vectors for item in page):
        return page
    return [it._replace(vector_times=times) for it, times in zip(page, source.vector_times(page), strict=True)]


def _delete_originals(
    job: CopyJob,
    source: _Side,
    originals: Mapping[Key, CandidateRow],
    items: dict[Key, WholeItem],
    bases: Mapping[Key, bytes],
) -> None:
    gone, left = source.recording.commit(partial(source.writer.delete, [*originals.values()]))
    # Two addresses can reach one Store without its identity showing it. Each item has then replaced itself.
    twins = [key for key, row in originals.items() if key in bases and row.key not in left]
    if twins and not job.target.held(twins):
        source.writer.restore(gone, "move out", renew=False)
        raise SourceError(tr("The source and the target seem to be one Store, so the items were left where they are."))
    _skip(job, items, [key for key, row in originals.items() if left.get(row.key, "gone") != "gone"])


def _skip(job: CopyJob, items: dict[Key, WholeItem], changed: Sequence[Key]) -> None:
    rows = [job.row(items.pop(key), "changed") for key in changed]
    job.outcome.skipped += len(rows)
    job.outcome.changed += rows[: ROWS_LISTED - len(job.outcome.changed)]


def _so_far(outcome: CopyOutcome, undo_id: str | None) -> Iterator[str]:
    if outcome.copied:
        yield tr("Done before that: {0:,}. Run it again for the rest.").format(outcome.copied)
    if undo_id:
        yield tr("Change {0} takes back whatever was done.").format(undo_id)
