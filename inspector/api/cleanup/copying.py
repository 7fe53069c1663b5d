"""Copying, moving and importing: `preview_copy`, and then `apply_copy` on the same sources, which hold its marks."""

import time
from itertools import count

from inspector.api.arguments import Labels, OtherSource, as_connection, as_namespace
from inspector.cleanup.copy_plan import CopyJob
from inspector.cleanup.copying import copy
from inspector.model.copying import CopyOutcome, CopyPreview, CopyRequest, StorePart
from inspector.model.errors import BadInputError, NotFoundError
from inspector.model.language import tr
from inspector.sources.opened import Sources

# Starting from the clock keeps a restarted worker from taking an old preview's number for one of its own.
_preview_ids = count(time.time_ns())


class CopyPlan:
    """The items that would be copied or moved. `refusal` says why this connection can't apply it.

    Of `matched` items, `count` would be copied, and `counts` has them all by fate. `rows` lists the first 1,000 of
    each fate. `notes` say what the target would not keep.
    """

    def __init__(
        self,
        sources: Sources,
        namespace: Labels,
        to_namespace: Labels | None,
        into: OtherSource | None,
        *,
        move: bool,
        overwrite: bool,
    ) -> None:
        if to_namespace is None and into is None:
            raise BadInputError("There is nowhere to copy to; give another namespace, another Store, or both.")
        start = as_namespace(namespace)
        target = StorePart(start if to_namespace is None else as_namespace(to_namespace), as_connection(into))
        self._job = CopyJob(sources, CopyRequest(StorePart(start), target, move=move, overwrite=overwrite))
        preview = _previewed(self._job)
        self.source, self.database, self.move = preview.source, preview.target, move
        self.matched, self.count, self.counts, self.size = preview.matched, preview.count, preview.counts, preview.size
        self.rows, self.notes, self.refusal = preview.rows, preview.notes, preview.refusal

    @property
    def outcome(self) -> CopyOutcome:
        """What `apply` has done, even if it failed part of the way."""
        return self._job.outcome

    def apply(self) -> CopyOutcome:
        """Copy those that are still as they were. The target's `undo` takes its `undo_id`."""
        return copy(self._job)


def preview_copy(sources: Sources, request: CopyRequest) -> CopyPreview:
    """Only the latest preview can be applied."""
    job, jobs = CopyJob(sources, request), sources.keep(_jobs)
    preview = _previewed(job)
    jobs.clear()
    jobs[preview.id] = job
    return preview


def apply_copy(sources: Sources, preview_id: int) -> CopyOutcome:
    """Call this only once the user has confirmed."""
    return copy(_job(sources, preview_id))


def copied_so_far(sources: Sources, preview_id: int) -> CopyOutcome:
    """What an `apply_copy` that failed had done by then."""
    return _job(sources, preview_id).outcome


def stop_copy(sources: Sources, preview_id: int) -> None:
    """Ends `apply_copy` between two pages, so that no item is left half moved."""
    _job(sources, preview_id).stopped = True


def _previewed(job: CopyJob) -> CopyPreview:
    job.preview()
    found = dict(job.counts), job.size, tuple(job.rows), tuple(job.notes)
    return CopyPreview(next(_preview_ids), job.source_name, job.target.name, *found, job.refusal)


def _jobs(_: Sources) -> dict[int, CopyJob]:
    return {}


def _job(sources: Sources, preview_id: int) -> CopyJob:
    job = sources.keep(_jobs).get(preview_id)
    if job is None:
        raise NotFoundError(tr("That preview is out of date, since the sources were reopened; preview again."))
    return job
