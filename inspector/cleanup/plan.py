"""Finding what a selection takes. This only reads."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import takewhile

from inspector.cleanup.targets import Target, sql_checkpoints, sql_store, target_of
from inspector.formats.times import read_time, time_of_id
from inspector.model.address import StoreAddress
from inspector.model.cleanup import (
    ByRules,
    Candidate,
    ChosenItems,
    ChosenThreads,
    Expired,
    IdleThreads,
    ItemSelection,
    NotUpdated,
    Noun,
    OrphanedVectors,
    Selection,
    Ticks,
    WholeNamespace,
)
from inspector.model.cleanup_rule import ANY_LABEL
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import ItemQuery, Namespace, is_within
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import (
    CandidateRow,
    Key,
    Query,
    find_items,
    find_threads,
    item_marks,
    orphan_marks,
)
from inspector.sources.sql.identity import in_wal_mode
from inspector.sources.sql.store import SqlStore, key_text
from inspector.sources.sql.vectors import orphaned_vectors

_KEYS_PER_READ = 100
_RECENT = timedelta(minutes=15)


@dataclass
class Plan:
    """`marks` takes the marks of some keys afresh. Whatever has a different one by then is left alone."""

    target: Target
    noun: Noun
    selection: Selection
    marks: Callable[[Query, Sequence[Key]], Mapping[Key, int]]
    found: list[CandidateRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped: bool = False
    deleted: list[CandidateRow] = field(default_factory=list)
    deleted_files: dict[StoreAddress, bytes] = field(default_factory=dict)
    """The digest of each one's text, kept if there are threads that may have loaded it."""

    def ticked(self, ticks: Ticks) -> list[CandidateRow]:
        return self.found if ticks == Ticks() else [found for row, found in enumerate(self.found) if row in ticks]

    def candidate(self, found: CandidateRow) -> Candidate:
        namespace = self.target.namespace(found.key)
        updated_at = time_of_id(found.updated_at or "") if namespace is None else read_time(found.updated_at)
        return Candidate(namespace, key_text(found.key[-1]), found.size, updated_at, read_time(found.expires_at))


def start_plan(sources: Sources, selection: Selection) -> tuple[Plan, Iterator[CandidateRow]]:
    """An empty plan, and the search that fills it."""
    if isinstance(selection, ChosenThreads | IdleThreads):
        layout = sql_checkpoints(sources).layout

        def thread_marks(query: Query, keys: Sequence[Key]) -> dict[Key, int]:
            return {found.key: found.mark for found in find_threads(layout, query, keys)}

        plan = Plan(target_of(sources, "threads"), "thread", selection, thread_marks)
        return plan, _threads(sources, selection, plan.notes)
    store, target = sql_store(sources), target_of(sources, "store")
    if isinstance(selection, OrphanedVectors):
        marks = partial(orphan_marks, store, target.tables[-1])
        plan = Plan(target, "orphaned embedding", selection, marks)
        return plan, _orphans(store, plan, selection.namespace)
    plan = Plan(target, "item", selection, partial(item_marks, store))
    if isinstance(selection, Expired) and not store.has_ttl:
        plan.notes.append(tr("This Store has no TTL, so nothing in it expires; choose items by age instead."))
    if store.has_ttl and in_wal_mode(store.database):
        plan.notes.append(
            tr(
                "This SQLite Store is in WAL mode, so a search by the agent during the deletion"
                " may fail to renew what it finds. If it uses refresh_on_read, choose a quiet"
                " moment."
            )
        )
    return plan, _items(store, selection, plan.notes)


def _items(store: SqlStore, selection: ItemSelection, notes: list[str]) -> Iterator[CandidateRow]:
    match selection:
        case Expired(namespace):
            yield from find_items(store, ItemQuery(namespace, expired_only=True))
        case NotUpdated(age, namespace):
            yield from find_items(store, ItemQuery(namespace), age)
        case WholeNamespace(namespace):
            if not namespace:
                raise BadInputError(tr("No namespace was given; name the one to delete, with all that is below it."))
            yield from find_items(store, ItemQuery(namespace))
        case ChosenItems(addresses):
            keys: dict[Namespace, list[str]] = {}
            for address in dict.fromkeys(addresses):
                keys.setdefault(address.namespace, []).append(address.key)
            missing = len(set(addresses))
            for namespace, named in keys.items():
                for found in find_items(store, ItemQuery(namespace, exact=True, keys=tuple(named))):
                    missing -= 1
                    yield found
            if missing:
                notes.append(tr("{0:,} of the chosen items could not be found.").format(missing))
        case ByRules(rules):
            seen: set[Key] = set()
            for rule in rules:
                literal = tuple(takewhile(lambda label: label != ANY_LABEL, rule.pattern))
                for found in find_items(store, ItemQuery(literal), rule.age):
                    if found.key not in seen and rule.covers(store.namespace(found.key[0])):
                        seen.add(found.key)
                        yield found


def _orphans(store: SqlStore, plan: Plan, under: Namespace) -> Iterator[CandidateRow]:
    sizes: dict[Key, int] = {
        (store.prefix(orphan.namespace), orphan.key): orphan.size
        for orphan in orphaned_vectors(store)
        if is_within(orphan.namespace, under)
    }
    for keys in _slices(list(sizes)):
        yield from (CandidateRow(key, mark, sizes[key]) for key, mark in plan.marks(store.database.query, keys).items())


def _threads(sources: Sources, selection: ChosenThreads | IdleThreads, notes: list[str]) -> Iterator[CandidateRow]:
    checkpoints, now = sql_checkpoints(sources), datetime.now(UTC)
    if isinstance(selection, IdleThreads):
        cutoff = now - selection.age
        ids = [
            row.thread_id for row in checkpoints.threads("oldest").rows if row.updated_at and row.updated_at < cutoff
        ]
    else:
        cutoff, ids = None, list(dict.fromkeys(selection.thread_ids))
    missing, recent = len(ids), 0
    for keys in _slices([(thread_id,) for thread_id in ids]):
        for found in find_threads(checkpoints.layout, checkpoints.layout.database.query, keys):
            missing -= 1
            # A subagent can be at work long after the main agent's last checkpoint.
            active_at = time_of_id(found.updated_at or "")
            if cutoff is None or (active_at and active_at < cutoff):
                recent += bool(active_at and now - active_at < _RECENT)
                yield found
    if missing:
        notes.append(tr("{0:,} of the chosen threads could not be found.").format(missing))
    if recent:
        notes.append(
            tr(
                "{0:,} of these threads had activity in the last 15 minutes. A run that is still going would carry"
                " on, and leave a thread without its earlier history."
            ).format(recent)
        )


def _slices(keys: list[Key]) -> Iterator[list[Key]]:
    return (keys[start : start + _KEYS_PER_READ] for start in range(0, len(keys), _KEYS_PER_READ))
