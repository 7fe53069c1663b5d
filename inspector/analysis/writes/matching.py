"""Finding the one Store item or workspace file that a run of calls on a path left behind."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from heapq import merge
from operator import attrgetter
from typing import NamedTuple

from inspector.analysis.writes.edits import applied, argument, undone, with_line_feeds
from inspector.analysis.writes.entries import Entries, StoredEntry, StoreOrDisk
from inspector.analysis.writes.paths import cut_keys, is_below, suffixes
from inspector.analysis.writes.thread_summary import Operation
from inspector.model.address import StoreAddress
from inspector.model.evidence import Reason
from inspector.model.progress import track
from inspector.model.users import belongs_to_another, looks_personal
from inspector.model.writes import UNKNOWN, Version

# JavaScript rounds to milliseconds, file systems round to as much as two seconds, and a database has its own clock.
_AGENT_SLACK, _DISK_SLACK, _DATABASE_SLACK = timedelta(milliseconds=1), timedelta(seconds=2), timedelta(minutes=5)
_DISK_TICK = timedelta(milliseconds=10)
_NEVER, _FOREVER = datetime.min.replace(tzinfo=UTC) + timedelta(1), datetime.max.replace(tzinfo=UTC) - timedelta(1)
_BRIEF = timedelta(seconds=5)
_TELLING_BYTES = 8
_MOST_COMPARED = 500
_MOST_EDITS = 50
_MOST_VARIANTS = 16
# Edits that were never meant for this text can make it grow without bound.
_MOST_GROWTH = 200_000


class _Edit(NamedTuple):
    """An edit that some thread made, and that may since have changed a text."""

    at: datetime
    old: bytes
    new: bytes


@dataclass
class _Texts:
    """What an entry may hold after a chain: its last text, or what the `later` edits make of that.

    Unless they `are_whole`, they are the parts that an edit put in. Most entries hold the first, so the rest wait.
    """

    first: bytes | None
    are_whole: bool
    later: Callable[[], Iterable[_Edit]]

    def __iter__(self) -> Iterator[bytes]:
        if self.first is not None:
            yield self.first
            yield from self._edited

    @cached_property
    def _edited(self) -> list[bytes]:
        texts = [self.first or b""]
        for _, old, new in self.later():
            texts += [text.replace(old, new) for text in texts if 0 < text.count(old) * (len(new) + 1) < _MOST_GROWTH]
            del texts[1:-_MOST_VARIANTS]
        return texts[1:]


@dataclass(eq=False)
class Chain:
    """The successful calls of one run on one path, since it was last deleted. `keys` are where to look for them."""

    ops: list[Operation]
    keys: list[str]
    fits: list["Fit"] = field(default_factory=list)
    doubtful: list[StoreOrDisk] = field(default_factory=list)
    is_routed: bool = False
    once_held: list[StoredEntry] = field(default_factory=list)
    """The entries that show its last text when the edits since are undone."""

    @property
    def path(self) -> str:
        return self.ops[0].path

    @property
    def match(self) -> "Fit | None":
        return self.fits[0] if len(self.fits) == 1 else None


@dataclass(frozen=True, slots=True)
class Fit:
    """How well an entry fits a chain. `timely`: it was made or last changed in a call. `own`: it is the user's."""

    entry: StoredEntry
    same_text: bool
    holds_text: bool
    timely: bool
    own: bool

    @property
    def sure(self) -> bool:
        """The agent's own clock dates the entry within the call, and the text agrees."""
        return self.timely and self.entry.dated and self.holds_text

    @property
    def reasons(self) -> Iterator[Reason]:
        place = self.entry.address.place
        yield Reason("same_text" if self.same_text else "holds_text" if self.holds_text else "changed_since", place)
        if self.timely:
            yield Reason("times_agree")
        if self.own:
            yield Reason("own_namespace")


def time_of(op: Operation) -> datetime:
    return op.write.at or _NEVER


def window(op: Operation, slack: timedelta = _AGENT_SLACK) -> tuple[datetime, datetime]:
    """When the call can have run. One whose step is unfinished has no end."""
    open_ended = op.write.at is None or (op.earliest is not None and op.write.at <= op.earliest)
    return (op.earliest or _NEVER) - slack, (_FOREVER if open_ended else time_of(op)) + slack


def during(op: Operation, time: datetime | None, entry: StoredEntry) -> bool:
    if time is None or not (entry.dated or entry.address.place == "disk"):
        return False
    start, end = window(op, _AGENT_SLACK if entry.dated else _DISK_TICK)
    return start <= time <= end


class EntryMatcher:
    """Groups calls into chains, and finds each chain's entry.

    `ops` are oldest first. `all_threads` says that they include every other thread's calls on these paths.
    """

    def __init__(self, entries: Entries, ops: Iterable[Operation], users: Iterable[str], all_threads: bool) -> None:
        self._entries = entries
        self._users = set(users)
        self._all_threads = all_threads
        self._edits: dict[object, list[_Edit]] = defaultdict(list)  # by path, and by path and user
        self._authors: dict[tuple[str, bytes | None], set[object]] = defaultdict(set)
        self.chains: list[Chain] = []
        standing: dict[object, dict[str, dict[str, Chain]]] = defaultdict(dict)  # by thread and user, path and turn
        for op in ops:
            paths = standing[op.write.thread_id, op.user]
            if op.write.tool == "delete":
                for path in [path for path in paths if is_below(path, op.path)]:
                    del paths[path]
                continue
            turns = paths.setdefault(op.path, {})
            if op.turn not in turns:
                turns[op.turn] = Chain([], suffixes(op.path))
                self.chains.append(turns[op.turn])
            turns[op.turn].ops.append(op)
            self._authors[op.path, _new_text(op)].add(op.run)
            old, new = argument(op.write.arguments, "old_string"), _new_text(op)
            if op.write.tool == "edit_file" and old and new is not None:
                for scope in (op.path, (op.path, op.user)):
                    self._edits[scope].append(_Edit(time_of(op), old, new))
        self._alive = {chain for paths in standing.values() for turns in paths.values() for chain in turns.values()}

    def match(self, chain: Chain, among: Sequence[StoredEntry] | None, allowed: Callable[[StoreOrDisk], bool]) -> None:
        """Fill in the chain's fits. `among` are the only entries to try, where a given route leaves no choice."""
        if chain not in self._alive:
            return
        texts = self._texts(chain)
        fits: list[Fit] = []
        weak: list[StoredEntry] = []
        for entry in self._candidates(chain, texts) if among is None else among:
            if (fit := self._fit(chain, entry, texts)) and allowed(entry.address):
                if among is not None or self._convinces(chain, fit):
                    fits.append(fit)
                elif fit.holds_text:
                    weak.append(entry)
        fits = [fit for fit in fits if fit.holds_text] or fits
        # Metadata can name the wrong user, so it gives way to a sure time.
        own = [fit for fit in fits if fit.own and (fit.timely or not any(it.sure for it in fits))]
        fits = [fit for fit in fits if fit.own or not any(_siblings(fit.entry, it.entry) for it in own)]
        weak = [entry for entry in weak if not any(_siblings(entry, it.entry) for it in own)]
        # An entry that can't be claimed can't be ruled out either, so only time can prefer another to it.
        timely = [fit for fit in fits if fit.timely]
        # A file's time is coarse enough to fall within the next call too.
        chain.fits = [fit for fit in timely if fit.entry.dated] or timely or ([] if weak else fits)
        chain.doubtful = [*(fit.entry.address for fit in fits if fit not in chain.fits), *(it.address for it in weak)]
        chain.is_routed = among is not None

    def follow_back(self) -> list[Chain]:
        """Chains to match again, since an entry that later ones match turns out to have held their text.

        `match` looks only so many edits ahead, and a memory that many threads share has thousands.
        """
        matched: dict[tuple[StoredEntry, object], list[Operation]] = defaultdict(list)
        others: dict[object, list[Operation]] = defaultdict(list)  # by path, and by path and user
        for chain in self.chains:
            path, user = chain.path, chain.ops[-1].user
            if fit := chain.match:
                matched[fit.entry, (path, user) if fit.own else path] += chain.ops
            elif not (chain.fits or chain.is_routed):
                others[path] += chain.ops
                others[path, user] += chain.ops
        for ops in others.values():
            ops.sort(key=time_of)
        unexplained = {chain.ops[-1]: chain for chain in self.chains if self.is_unexplained(chain)}
        for (entry, scope), own in track(matched.items()):
            if (ops := others.get(scope, [])) and len(self._edits[scope]) > _MOST_EDITS:
                own.sort(key=time_of, reverse=True)
                earlier = (ops[at] for at in reversed(range(bisect_right(ops, time_of(own[0]), key=time_of))))
                for op in _undoable(entry, merge(own, earlier, key=time_of, reverse=True)):
                    if op in unexplained:
                        unexplained[op].once_held.append(entry)
        return [chain for chain in unexplained.values() if chain.once_held]

    def overrule(self, chain: Chain, allowed: Callable[[StoreOrDisk], bool]) -> None:
        """Leave the place that a route and the metadata name, if the calls surely made an item elsewhere."""
        if chain in self._alive:
            routed = chain.fits, chain.doubtful
            self.match(chain, None, allowed)
            if not (chain.match and chain.match.sure):
                chain.fits, chain.doubtful = routed
            chain.is_routed = True

    def match_cut(self, chain: Chain, taken: Set[StoreOrDisk]) -> None:
        """Try the keys that a route may have cut. There are many, so the item's time and its text must both agree."""
        usual, was_routed, chain.keys = chain.keys, chain.is_routed, cut_keys(chain.path)
        self.match(chain, None, lambda address: address not in taken)
        chain.fits = [fit for fit in chain.fits if fit.timely and fit.holds_text]
        chain.keys, chain.doubtful, chain.is_routed = usual, [], was_routed and not chain.fits

    def is_unexplained(self, chain: Chain) -> bool:
        """Whether nothing at all fits calls whose entry should still be there."""
        last = chain.ops[-1]
        return chain in self._alive and not (chain.fits or chain.doubtful or last.if_in_state) and bool(last.write.tool)

    def settle_rivals(self) -> None:
        """Two paths don't lead to one entry. Of those that claim it, only a clearly better one keeps it."""
        claims: dict[StoreOrDisk, list[Chain]] = defaultdict(list)
        for chain in self.chains:
            if chain.match and not chain.is_routed:
                claims[chain.match.entry.address].append(chain)
        for address, chains in claims.items():
            ranks = {chain: (fit.holds_text, fit.timely) for chain in chains if (fit := chain.match)}
            best = max(ranks.values())
            paths = {chain.path for chain in chains if ranks[chain] == best}
            for chain in chains:
                if len(paths) > 1 or chain.path not in paths:
                    chain.doubtful += [address] if ranks[chain] == best else []
                    chain.fits = []
        self._drop_coincidences()
        for chain in self.chains:
            if chain.match and not chain.is_routed and chain.ops[-1].if_in_state:
                chain.fits, chain.doubtful = [], [chain.match.entry.address, *chain.doubtful]

    def _drop_coincidences(self) -> None:
        """Unless its own time settles it, an entry may be the work of unmatched calls on another path."""
        leads_to: dict[str, set[str]] = defaultdict(set)
        by_key: dict[str, dict[str, list[Operation]]] = defaultdict(lambda: defaultdict(list))
        for chain in self.chains:
            if chain.match and (chain.is_routed or chain.match.timely):
                leads_to[chain.path].add(chain.match.entry.address.place)
            for key in suffixes(chain.path):
                by_key[key][chain.path] += chain.ops
        for chain in self.chains:
            fit = chain.match
            if fit is None or chain.is_routed or (fit.timely and fit.entry.dated):
                continue
            entry = fit.entry
            rivals = (
                op
                for path, ops in by_key[entry.address.path].items()
                if path != chain.path and leads_to[path] <= {entry.address.place}
                for op in ops
            )
            texts = set(map(_new_text, chain.ops))
            for op in rivals:
                text = _new_text(op)
                wrote_it = bool(text and (text in texts or text in (entry.data or b"")))
                timely = op.single_step and during(op, entry.modified_at, entry)
                if (wrote_it and timely) or (not fit.timely and (wrote_it or timely)):
                    chain.fits, chain.doubtful = [], [entry.address, *chain.doubtful]
                    break

    def _texts(self, chain: Chain) -> _Texts:
        version = UNKNOWN
        for op in chain.ops:
            version = applied(op.write.tool, op.write.arguments, version)
        last, is_whole = chain.ops[-1], version.data is not None
        return _Texts(version.data if is_whole else _new_text(last), is_whole, partial(self._edits_after, last))

    def _edits_after(self, op: Operation) -> list[_Edit]:
        later: set[_Edit] = set()
        for edits in (self._edits[op.path], self._edits[op.path, op.user]):
            first = bisect_right(edits, time_of(op), key=attrgetter("at"))
            later.update(edits[first : first + _MOST_EDITS])
        return sorted(later)

    def _candidates(self, chain: Chain, texts: _Texts) -> Iterator[StoredEntry]:
        """Never an item in another user's namespace."""
        user = chain.ops[0].user
        for key in chain.keys:
            same = self._entries.in_store(key)
            found = same.entries
            if len(found) > _MOST_COMPARED:
                found = [it for op in chain.ops if op.single_step for it in same.touched(*window(op))]
                found += same.with_label.get(user or "", ())
                if not found and texts.are_whole:
                    found = [it for text in texts for it in same.with_data.get(text, ())[:_MOST_COMPARED]]
            held = (it for it in chain.once_held if it.address.place == "store" and it.address.path == key)
            for entry in dict.fromkeys([*found, *held]):
                if not belongs_to_another(entry.names, user, self._users):
                    yield entry
            yield from self._entries.on_disk(key)

    def _fit(self, chain: Chain, entry: StoredEntry, texts: _Texts) -> Fit | None:
        last, data = chain.ops[-1], entry.data
        slack = _AGENT_SLACK if entry.dated else _DISK_SLACK if entry.address.place == "disk" else _DATABASE_SLACK
        start, end = window(last, slack)
        if (entry.modified_at and entry.modified_at < start) or (entry.created_at and entry.created_at > end):
            return None
        tried: Iterable[bytes] = texts
        if entry.address.place == "disk" and self._edits[chain.path]:
            tried = [*texts, *map(with_line_feeds, texts)]
        holds = data is not None and (data in tried if texts.are_whole else any(part in data for part in tried))
        same = holds and texts.are_whole
        holds = holds or last.write.tool is None or entry in chain.once_held
        made = any(op.single_step and during(op, entry.created_at, entry) for op in chain.ops)
        if not (holds or made):
            return None
        changed_then = during(last, entry.modified_at, entry)
        timely, own = made or (last.single_step and changed_then), last.user in entry.names
        # An item made during the call, and last changed then too, should hold its text, unless it was tampered with.
        return Fit(entry, same, holds, timely, own) if holds or own or not changed_then else None

    def _convinces(self, chain: Chain, fit: Fit) -> bool:
        entry, last = fit.entry, chain.ops[-1]
        if fit.timely and (fit.holds_text or fit.own):
            return True
        if not fit.holds_text:
            # While a call waits for a reviewer, anybody may make an item with the same key.
            spans = (window(op) for op in chain.ops if during(op, entry.created_at, entry))
            return any(end - start < _BRIEF for start, end in spans)
        text = _new_text(last)
        telling = fit.same_text or last.write.tool is None or len((text or b"").strip()) >= _TELLING_BYTES
        if not telling or fit.own or entry.address.place == "disk":
            return telling
        # Somebody else may have put the same text there, in a namespace of their own.
        if self._may_be_anothers(chain, entry):
            return False
        alone = self._all_threads and len(self._authors[chain.path, text]) == 1
        # `StoreBackend` dates what it puts, so an item without dates was put by other code, perhaps as a template.
        return (alone and entry.dated) or (
            entry.dated and last.earliest is not None and during(last, entry.modified_at, entry)
        )

    def _may_be_anothers(self, chain: Chain, entry: StoredEntry) -> bool:
        """For a namespace without the thread's user in it. Its owner may have no thread to be known by."""
        user, address = chain.ops[0].user, entry.address
        if user is None or not isinstance(address, StoreAddress):
            return False
        personal = len(address.namespace) > 1 and self._entries.has_counterpart(address.namespace, user)
        return personal or looks_personal(address.namespace)


def _undoable(entry: StoredEntry, newest_first: Iterable[Operation]) -> Iterator[Operation]:
    """The calls that lead to the entry's text, found by undoing each in turn. The rest went elsewhere."""
    text, misses = Version(entry.data), 0
    for op in newest_first:
        if op.write.tool == "write_file" and _new_text(op) == text.data:
            yield op
            return
        before = undone(op.write.tool, op.write.arguments, text)
        if before.data is not None and len(before.data) < len(entry.data or b"") + _MOST_GROWTH:
            text, misses = before, 0
            yield op
        elif (misses := misses + 1) > _MOST_EDITS:
            return


def _new_text(op: Operation) -> bytes | None:
    return argument(op.write.arguments, "content" if op.write.tool == "write_file" else "new_string")


def _siblings(one: StoredEntry, other: StoredEntry) -> bool:
    """Whether two items have the same key, in namespaces that differ in one label."""
    a, b = one.address, other.address
    if not (isinstance(a, StoreAddress) and isinstance(b, StoreAddress)) or len(a.namespace) != len(b.namespace):
        return False
    return a.key == b.key and sum(x != y for x, y in zip(a.namespace, b.namespace, strict=True)) == 1
