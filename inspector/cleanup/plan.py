"""Finding what a selection takes. This only reads."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import groupby, islice, takewhile

from inspector.cleanup.locking import long_lock
from inspector.formats.times import read_time, time_of_id
from inspector.model.address import StoreAddress
from inspector.model.cleanup import (
    Action,
    ByRules,
    Candidate,
    ChosenItems,
    ChosenThreads,
    Expired,
    IdleThreads,
    ItemSelection,
    LongLock,
    MatchingItems,
    NotUpdated,
    Noun,
    OrphanedVectors,
    Outcome,
    Selection,
    Ticks,
    WholeNamespace,
    noun_of,
)
from inspector.model.cleanup_rule import ANY_LABEL
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.progress import Progress, report
from inspector.model.store import ItemQuery, Namespace
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import writable_checkpoints, writable_store, write_refusal
from inspector.sources.writable.protocols import CandidateRow, Key, Writable, WritableCheckpoints, WritableStore
from inspector.system.garbage import collector_paused

_KEYS_PER_READ = 100
_MATCHES_PER_READ = 2_000
_PART_SECONDS = 0.1
_ROWS_PER_LOOK_AT_THE_CLOCK = 100
_RECENT = timedelta(minutes=15)


@dataclass
class Plan:
    """What a selection found, and what has become of it."""

    target: Writable
    noun: Noun
    selection: Selection
    found: list[CandidateRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    refusal: str | None = None
    stopped: bool = False
    outcome: Outcome = field(default_factory=Outcome)
    deleted: list[CandidateRow] = field(default_factory=list)
    undo_ids: set[str] = field(default_factory=set)
    deleted_files: dict[StoreAddress, bytes] = field(default_factory=dict)
    """The digest of each one's text, to look for in threads. An erasure notes them, and else the undo files tell."""

    @property
    def size(self) -> int:
        return sum([found.size for found in self.found])

    def long_lock(self, ticks: Ticks, erase: bool) -> LongLock | None:
        largest = max((found.size for found in self.ticked(ticks)), default=0)
        return long_lock(self.target, "erase" if erase else "delete", largest)

    def ticked(self, ticks: Ticks) -> list[CandidateRow]:
        return self.found if ticks == Ticks() else [found for row, found in enumerate(self.found) if row in ticks]

    def candidate(self, found: CandidateRow) -> Candidate:
        namespace, name = self.target.locate(found.key)
        updated_at = time_of_id(found.updated_at or "") if namespace is None else read_time(found.updated_at)
        return Candidate(namespace, name, found.size, updated_at, read_time(found.expires_at))


def make_plan(sources: Sources, selection: Selection, action: Action = "delete") -> Plan:
    if isinstance(selection, ChosenThreads | IdleThreads):
        threads = writable_checkpoints(sources, "delete")
        plan = Plan(threads, "thread", selection)
        search = _threads(sources, threads, selection, plan.notes)
    else:
        store = writable_store(sources, action)
        plan = Plan(store, noun_of(selection), selection)
        if action == "delete" and plan.noun == "item":
            plan.notes += store.deletion_notes()
        search = (
            store.find_orphans(selection.namespace)
            if isinstance(selection, OrphanedVectors)
            else _items(store, selection, plan.notes)
        )
    while part := _next_part(search):
        plan.found += part
        stage = tr("Finding what would be deleted") if action == "delete" else tr("Finding what would change")
        report(Progress(stage, len(plan.found)))
    plan.refusal = write_refusal(sources)
    return plan


@collector_paused()
def _next_part(search: Iterator[CandidateRow]) -> list[CandidateRow]:
    part, deadline = [], time.monotonic() + _PART_SECONDS
    for found in search:
        part.append(found)
        if len(part) % _ROWS_PER_LOOK_AT_THE_CLOCK == 0 and time.monotonic() > deadline:
            break
    return part


def _items(target: WritableStore, selection: ItemSelection, notes: list[str]) -> Iterator[CandidateRow]:
    if isinstance(selection, Expired) and not target.store.has_ttl:
        notes.append(tr("This Store has no TTL, so nothing in it expires; choose items by age instead."))
    match selection:
        case Expired(namespace):
            yield from target.find_items(ItemQuery(namespace, expired_only=True))
        case NotUpdated(age, namespace):
            yield from target.find_items(ItemQuery(namespace), age)
        case WholeNamespace(namespace):
            if not namespace:
                raise BadInputError(tr("No namespace was given; name the one to delete, with all that is below it."))
            yield from target.find_items(ItemQuery(namespace))
        case ChosenItems(addresses):
            keys: dict[Namespace, list[str]] = {}
            for address in dict.fromkeys(addresses):
                keys.setdefault(address.namespace, []).append(address.key)
            missing = len(set(addresses))
            for namespace, named in keys.items():
                for found in target.find_items(ItemQuery(namespace, exact=True, keys=tuple(named))):
                    missing -= 1
                    yield found
            if missing:
                notes.append(tr("{0:,} of the chosen items could not be found.").format(missing))
        case MatchingItems(wanted, spared):
            for namespace, matches in groupby(target.store.matching_keys(wanted), lambda match: match[0]):
                names = (key for _, key in matches if StoreAddress(namespace, key) not in spared)
                while some := tuple(islice(names, _MATCHES_PER_READ)):
                    yield from target.find_items(ItemQuery(namespace, exact=True, keys=some))
        case ByRules(rules):
            seen: set[Key] = set()
            for rule in rules:
                literal = tuple(takewhile(lambda label: label != ANY_LABEL, rule.pattern))
                for found in target.find_items(ItemQuery(literal), rule.age):
                    if found.key not in seen and rule.covers(target.locate(found.key)[0] if found.key[0] else ()):
                        seen.add(found.key)
                        yield found


def _threads(
    sources: Sources, target: WritableCheckpoints, selection: ChosenThreads | IdleThreads, notes: list[str]
) -> Iterator[CandidateRow]:
    checkpoints, now = sources.need_checkpoints(), datetime.now(UTC)
    if isinstance(selection, IdleThreads):
        cutoff = now - selection.age
        ids = [
            row.thread_id for row in checkpoints.threads("oldest").rows if row.updated_at and row.updated_at < cutoff
        ]
    else:
        cutoff, ids = None, list(dict.fromkeys(selection.thread_ids))
    missing, recent = len(ids), 0
    for start in range(0, len(ids), _KEYS_PER_READ):
        for found in target.find_threads([(thread_id,) for thread_id in ids[start : start + _KEYS_PER_READ]]):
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
