"""Setting or clearing the TTL of all that a plan found, as one change."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

from inspector.cleanup.deleting import batches
from inspector.cleanup.plan import Plan
from inspector.cleanup.recording import Recording
from inspector.model.cleanup import Outcome, SkipReason, Ticks
from inspector.model.editing import Ttl
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.progress import Progress, report
from inspector.model.store import ItemQuery
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import open_writer
from inspector.sources.writable.protocols import CandidateRow, ItemChange, Key, StoreWriter, WritableStore

# Each item takes several statements, and a SQLite Store is locked for the whole batch.
_ITEMS_PER_BATCH = 200


def check_ttl(plan: Plan, ttl: Ttl) -> WritableStore:
    assert isinstance(plan.target, WritableStore)
    if ttl == "keep" or not ttl:
        raise BadInputError(tr("Give a TTL above zero, like 30d, or none to clear it."))
    plan.target.check_ttl(ttl)
    return plan.target


def set_ttl(sources: Sources, plan: Plan, ticks: Ticks, ttl: Ttl) -> Outcome:
    """Values, vectors and times of update stay. If it fails or is stopped, `plan.outcome` says how far it came."""
    target, chosen = check_ttl(plan, ttl), plan.ticked(ticks)
    outcome = plan.outcome = Outcome(len(chosen))
    if not chosen:
        return outcome
    with (
        open_writer(sources, target, "item") as writer,
        Recording(target, writer.tables, "ttl", "item", plan.selection) as recording,
    ):
        assert isinstance(writer, StoreWriter)
        for batch in batches(chosen, _ITEMS_PER_BATCH):
            report(Progress(tr("Changing TTLs"), outcome.done + len(outcome.skipped), outcome.total))
            if plan.stopped:
                break
            values = dict(_unchanged_values(target, batch))
            changes = [ItemChange(key, it, None, ttl, _all_kept) for key, it in values.items() if isinstance(it, bytes)]
            left = recording.commit(partial(writer.put, changes))[1] if changes else {}
            left |= {key: reason for key, reason in values.items() if not isinstance(reason, bytes)}
            outcome.done += len(values) - len(left)
            outcome.skipped += (target.skipped(*pair) for pair in left.items())
            outcome.undo_id = recording.undo_id
    return outcome


def _unchanged_values(target: WritableStore, batch: Sequence[CandidateRow]) -> Iterator[tuple[Key, bytes | SkipReason]]:
    """Marks are read after the values, so a value that goes with an unchanged mark is the one that was previewed."""
    for namespace, group in groupby(batch, lambda found: target.locate(found.key)[0]):
        rows = [(found, target.locate(found.key)[1]) for found in group]
        query = ItemQuery(namespace, exact=True, keys=tuple(name for _, name in rows))
        values = {item.key: target.store.whole(item).raw for item in target.store.items(query)}
        marks = {found.key: found.mark for found in target.find_items(query)}
        for found, name in rows:
            if name not in values or found.key not in marks:
                yield found.key, "gone"
            else:
                yield found.key, values[name] if marks[found.key] == found.mark else "changed"


def _all_kept(names: Sequence[object]) -> Mapping[str, str]:
    return {name: name for name in names if isinstance(name, str)}
