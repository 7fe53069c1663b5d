"""The log of all memory. `trace_activity` is the long work, and `activity_page` answers from its last result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from heapq import merge
from itertools import islice, takewhile
from typing import NamedTuple

from inspector.analysis import activity
from inspector.analysis.outline import outline_of
from inspector.analysis.people import user_roots
from inspector.analysis.secrets.masking import mask_text
from inspector.analysis.writes.placing import Placer
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.api.thread_list import titled_threads
from inspector.api.users import ownership
from inspector.api.writes import known_routes, thread_writes, writes_by_thread
from inspector.cleanup.made_here import changes_that_left
from inspector.model.activity import ActivityEntry, ActivityFilter, ActivityPage, Untraced
from inspector.model.address import StoreAddress
from inspector.model.errors import BadInputError, NotFoundError, SourceError
from inspector.model.item_filter import ItemFilter, ItemOrder, Pattern
from inspector.model.language import tr
from inspector.model.ownership import Ownership
from inspector.model.progress import track
from inspector.model.replay import ThreadWrites
from inspector.model.results import Results
from inspector.model.store import Item
from inspector.model.thread_list import Thread
from inspector.model.writes import UNKNOWN, Write
from inspector.sources.cache import StampedCache
from inspector.sources.opened import Sources

_LONG_AGO = datetime.min.replace(tzinfo=UTC)
_MOST_FRESH_THREADS = 60
_FIRST_ITEMS = 500
_ALL = 2**31 - 2
_MOST_CHOICES = 500
_LONGEST_PROMPT = 2_000


@dataclass
class _Log:
    """`stamp` and `threads` are from before it was read. `left` has each text that a write left in an item."""

    stamp: object = None
    threads: Mapping[str, Thread] = field(default_factory=dict)
    owners: Ownership = field(default_factory=Ownership)
    entries: list[ActivityEntry] = field(default_factory=list)
    left: set[tuple[StoreAddress, str]] = field(default_factory=set)
    doubted: set[object] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)
    unknown_texts: dict[object, datetime] = field(default_factory=dict)
    """For each entry, the time of its last write that left a text that can't be known."""
    newest_items: Sequence[Item] = ()
    """The Store's, from before it was read. A newer one may have a write that isn't in the log."""

    def add(self, threads: Iterable[ThreadWrites], *, with_texts: bool = False) -> None:
        for thread in threads:
            self.left.update(activity.left_texts(thread.writes))
            self.problems += (tr("Thread {0}: {1}").format(thread.thread_id, it.message) for it in thread.problems)
            for write in track(reversed(thread.writes)):
                if write.outcome == "ok" and write.after == UNKNOWN and write.at:
                    self.unknown_texts[write.address] = max(write.at, self.unknown_texts.get(write.address, _LONG_AGO))
                self.doubted.update(write.candidates if write.outcome == "ok" else ())
                if write.path is not None or not write.candidates:  # A record's possible authors are not writes.
                    entry = activity.write_entry(write)
                    self.entries.append(entry if with_texts else activity.lightened(entry))
        self.entries.sort(key=_time, reverse=True)

    def explains(self, item: Item) -> bool:
        """Whether a write left this text or, where its text isn't known, came no earlier than the last update."""
        address, _ = text = activity.present_text(item)
        written = self.unknown_texts.get(address)
        return text in self.left or bool(written and item.updated_at and written >= item.updated_at)

    def has_seen(self, item: Item) -> bool:
        if not self.newest_items:
            return False
        newest = self.newest_items[0].updated_at or _LONG_AGO
        return (item.updated_at or _LONG_AGO) < newest or item in self.newest_items

    def owned(self, entry: ActivityEntry) -> ActivityEntry:
        user = self.owners.user_of_thread(entry.write.thread_id or "") if entry.write else None
        return replace(entry, user=user, owner=self.owners.user_of_namespace(entry.namespace or ()))


class OpenedWrite(NamedTuple):
    """A write with its texts, and the message that began its turn."""

    write: Write
    prompt: str


def _kept_log(_: Sources) -> list[_Log]:
    return [_Log()]


def _kept_items(_: Sources) -> StampedCache:
    return StampedCache(8)


def trace_activity(sources: Sources) -> None:
    """Read every thread, unless nothing has changed since the last time."""
    kept = sources.keep(_kept_log)
    if kept[0].stamp != _stamp(sources):
        kept[0] = _read_log(sources)


def activity_page(sources: Sources, wanted: ActivityFilter, limit: int) -> ActivityPage:
    """Threads that went on since `trace_activity` are read now, each on its own evidence, so that the log is live."""
    log = sources.keep(_kept_log)[0]
    is_stale = log.stamp != _stamp(sources)
    return _page(sources, _with_fresh_threads(sources, log) if is_stale else log, wanted, limit, is_stale)


def list_activity(sources: Sources, wanted: ActivityFilter, limit: int | None = None) -> Results[ActivityEntry]:
    """Newest first, each write with its texts."""
    if not (sources.checkpoints or sources.store):
        raise SourceError(tr("Activity is found in a checkpointer or a Store; add its SQLite file or database URL."))
    _span(wanted)
    log = _read_log(sources, with_texts=True)
    page = _page(sources, log, wanted, _ALL if limit is None else min(limit, _ALL), is_stale=False)
    return Results(page.entries, dict.fromkeys(log.problems))


def open_write(sources: Sources, thread_id: str, write_id: str, reveal: bool = False) -> OpenedWrite:
    recorded = (op.write for op in sources.keep(ThreadIndex).summary(thread_id).operations)
    write = next((it for it in recorded if it.id == write_id and it.evidence == "recorded"), None)
    write = write or next((it for it in thread_writes(sources, thread_id).writes if it.id == write_id), None)
    if write is None:
        raise NotFoundError(tr("Thread {0!r} no longer has that write; refresh to see what it has.").format(thread_id))
    turn = outline_of(sources.need_checkpoints().log(thread_id)).turn_at(write.checkpoint_id or write.shown_at)
    prompt = turn.text[:_LONGEST_PROMPT] if turn and turn.kind != "update" else ""
    return OpenedWrite(write, prompt if reveal else mask_text(prompt, ""))


def _stamp(sources: Sources) -> object:
    return [source and source.stamp() for source in (sources.checkpoints, sources.store)], known_routes(sources)


def _time(entry: ActivityEntry) -> datetime:
    return entry.at or _LONG_AGO


def _span(wanted: ActivityFilter) -> tuple[datetime | None, datetime | None]:
    start, end = wanted.span()
    if start and end and start > end:
        raise BadInputError(tr("The time span ends before it starts; swap its two ends."))
    return start, end


def _threads(sources: Sources) -> dict[str, Thread]:
    return {it.thread_id: it for it in sources.keep(ThreadIndex).threads()} if sources.checkpoints else {}


def _read_log(sources: Sources, *, with_texts: bool = False) -> _Log:
    log = _Log(_stamp(sources), _threads(sources))
    log.newest_items = next(_newest_items(sources, ())) if sources.store else ()
    log.owners = ownership(sources)
    log.add(writes_by_thread(sources) if sources.checkpoints else (), with_texts=with_texts)
    log.entries = [log.owned(entry) for entry in track(log.entries)]
    return log


def _with_fresh_threads(sources: Sources, log: _Log) -> _Log:
    """What was traced stays as it is, and only writes that it lacks are added."""
    threads, fresh = _threads(sources), _Log(owners=log.owners)
    changed = [it for it in threads.values() if log.threads.get(it.thread_id) != it][:_MOST_FRESH_THREADS]
    if changed:
        summaries = list(sources.keep(ThreadIndex).summaries(changed))
        fresh.add(map(Placer(sources, summaries, known_routes(sources), all_threads=False).writes, summaries))
    kept = [it for it in log.entries if it.write and it.write.thread_id in threads]
    names = {thread.thread_id for thread in changed}
    known = {it.id for it in kept if it.write and it.write.thread_id in names}
    new = [log.owned(entry) for entry in fresh.entries if entry.id not in known]
    entries = list(merge(new, kept, key=_time, reverse=True))
    return replace(log, threads=threads, entries=entries, left=log.left | fresh.left)


def _page(sources: Sources, log: _Log, wanted: ActivityFilter, limit: int, is_stale: bool) -> ActivityPage:
    start, end = _span(wanted)

    def in_span(entries: Iterable[ActivityEntry]) -> Iterator[ActivityEntry]:
        recent = takewhile(lambda it: start is None or _time(it) >= start, entries)
        return (it for it in track(recent) if (end is None or (it.at and it.at <= end)) and wanted.passes(it))

    writes = list(islice(in_span(log.entries), limit + 1))
    if len(writes) > limit:  # No older item could get onto the page.
        start = _time(writes[-1])
    items = (in_span(_untraced(sources, log, it, start, is_stale)) for it in _patterns(sources, log, wanted))
    entries = list(islice(merge(writes, *items, key=_time, reverse=True), limit + 1))
    users = {it.user for it in log.owners.threads.values()} | {it.user for it in log.owners.namespaces.values()}
    return ActivityPage(
        _titled(sources, log, entries[:limit]),
        len(entries) > limit,
        tuple(sorted(filter(None, users))[:_MOST_CHOICES]),
        tuple(sorted(filter(None, {entry.tool for entry in log.entries}))[:_MOST_CHOICES]),
        is_stale,
        tuple(dict.fromkeys(log.problems))[:_MOST_CHOICES],
    )


def _patterns(sources: Sources, log: _Log, wanted: ActivityFilter) -> Sequence[Pattern]:
    """Where in the Store the wanted items may be. No two overlap."""
    if sources.store is None or wanted.tool is not None or "store" not in (wanted.places or ("store",)):
        return ()
    if wanted.user is None:
        return [wanted.pattern]
    roots = user_roots(log.owners, wanted.user)
    return [root for root in roots if not any(root[:end] in roots for end in range(len(root)))]


def _untraced(
    sources: Sources, log: _Log, pattern: Pattern, start: datetime | None, is_stale: bool
) -> Iterator[ActivityEntry]:
    """The items that no write left as they are, newest first."""
    for batch in _newest_items(sources, pattern):
        recent = [item for item in batch if start is None or (item.updated_at or _LONG_AGO) >= start]
        items = {StoreAddress(it.namespace, it.key): it for it in track(recent) if not log.explains(it)}
        made_here = changes_that_left(sources, items)
        for address, item in items.items():
            why: Untraced = "pending" if is_stale and sources.checkpoints and not log.has_seen(item) else "no_run"
            why = "inspector" if address in made_here else "undecided" if address in log.doubted else why
            yield log.owned(activity.item_entry(item, why))
        if len(recent) < len(batch):
            return


def _newest_items(sources: Sources, pattern: Pattern) -> Iterator[list[Item]]:
    """Sorting may take a scan of the Store, so the first batch is kept, and later ones grow quickly."""
    store, order = sources.need_store(), ItemOrder("updated", descending=True)
    offset, count = 0, _FIRST_ITEMS
    kept = sources.keep(_kept_items)
    batch = kept.get(pattern, store.stamp(), lambda: store.item_page(ItemFilter(pattern), order, 0, count))
    yield batch
    while len(batch) == count:
        offset, count = offset + count, 8 * count
        yield (batch := store.item_page(ItemFilter(pattern), order, offset, count))


def _titled(sources: Sources, log: _Log, entries: Sequence[ActivityEntry]) -> tuple[ActivityEntry, ...]:
    names = {entry.write.thread_id or "" for entry in entries if entry.write}
    rows = titled_threads(sources, [log.threads[name] for name in names if name in log.threads])
    titles = {row.thread.thread_id: row.title and mask_text(row.title, "") for row in rows}
    return tuple(replace(it, thread_title=titles.get(it.write.thread_id or "")) if it.write else it for it in entries)
