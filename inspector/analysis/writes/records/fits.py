"""The calls and nodes that ran when a record was put, and what each has in common with it. All by lookup."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from inspector.analysis.writes.records.activity import Actor, StateText, ThreadActivity
from inspector.analysis.writes.records.fingerprints import TELLING_LETTERS
from inspector.analysis.writes.records.stored import Record, Spot

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class Suspect:
    """A call or a node's run, in its thread."""

    thread_id: str
    actor: Actor

    @property
    def is_call(self) -> bool:
        return self.actor.role == "call"

    @property
    def usage(self) -> tuple[object, ...]:
        """Equal for calls that use a tool alike. One tool may read with some arguments, and write with others."""
        return self.actor.name, frozenset(name for name, _ in self.actor.arguments), self.actor.reports


@dataclass(eq=False, slots=True)
class RecordFit:
    """What a call, or the state that some nodes of one thread saw, has in common with a record.

    `spots` are the record's words that it holds, `texts` the hashes of its own texts that those are, and `fed` the
    arguments that brought them. `echo` says that the call's result repeats the record, as a search's does.
    """

    record: Record
    authors: list[Suspect]
    spots: frozenset[Spot] = frozenset()
    texts: frozenset[int] = frozenset()
    fed: frozenset[int] = frozenset()
    state: tuple[StateText, ...] = ()
    key_argument: int | None = None
    key_in_result: bool = False
    names_thread: bool = False
    labels_given: frozenset[int] = frozenset()
    own: bool = False
    echo: bool = False

    @property
    def author(self) -> Suspect:
        return self.authors[-1]

    @property
    def names_key(self) -> bool:
        return self.key_argument is not None or self.key_in_result

    @property
    def reports_write(self) -> bool:
        """A result like `Stored note 7: Likes tea` may as well answer a read, unless the call brought a text."""
        return self.author.actor.reports == "wrote" and (bool(self.spots) or not self.echo)

    @property
    def clues(self) -> frozenset[object]:
        """All of the record that it accounts for."""
        return frozenset([*self.spots, *self.labels_given, *["key"] * self.names_key, *["thread"] * self.names_thread])


class Period(NamedTuple, Generic[T]):
    start: float
    end: float
    value: T


@dataclass
class Spans(Generic[T]):
    """Things that lasted a while, found by a time. Add them all before asking."""

    spans: list[Period[T]] = field(default_factory=list)

    def add(self, start: float, end: float, value: T) -> None:
        self.spans.append(Period(start, end, value))

    @cached_property
    def _reach(self) -> list[float]:
        self.spans.sort(key=lambda span: span.start)
        return list(accumulate((span.end for span in self.spans), max))

    def during(self, start: float, end: float) -> list[T]:
        """Oldest first."""
        reach, found = self._reach, []
        at = bisect_right(self.spans, end, key=lambda span: span.start) - 1
        while at >= 0 and reach[at] >= start:
            if self.spans[at].end >= start:
                found.append(self.spans[at].value)
            at -= 1
        return found[::-1]

    def any_during(self, start: float, end: float) -> bool:
        reach = self._reach
        at = bisect_right(self.spans, end, key=lambda span: span.start)
        return at > 0 and reach[at - 1] >= start


class FitFinder:
    """Every thread's activity, indexed by hash and by time."""

    def __init__(self, activities: Iterable[ThreadActivity]) -> None:
        self.calls: list[Suspect] = []
        self.everyone: Spans[Suspect] = Spans()
        self.of_thread: dict[str, Spans[Suspect]] = defaultdict(Spans)
        self.of_user: dict[int, Spans[Suspect]] = defaultdict(Spans)
        self.naming: dict[int, Spans[Suspect]] = defaultdict(Spans)  # by a whole argument, or a token of the result
        self.quoting: dict[int, list[Suspect]] = defaultdict(list)  # by a phrase of the result
        self.first_said: dict[int, float] = {}
        self.produced: dict[int, list[tuple[str, StateText]]] = defaultdict(list)  # fields that nodes set
        self._given: dict[int, Spans[Suspect]] = defaultdict(Spans)  # by an argument's opening
        self._held: dict[int, Spans[tuple[str, StateText]]] = defaultdict(Spans)  # by a text's opening
        for activity in activities:
            self._add(activity)

    def _add(self, activity: ThreadActivity) -> None:
        thread_id = activity.thread_id
        for actor in activity.actors:
            author = Suspect(thread_id, actor)
            span = Period(actor.start, actor.end, author)
            self.everyone.spans.append(span)
            self.of_thread[thread_id].spans.append(span)
            self.of_user[actor.user].spans.append(span)
            if author.is_call:
                self.calls.append(author)
            for name in {*actor.tokens, *(text.whole for _, text in actor.arguments)}:
                self.naming[name].spans.append(span)
            for opening in {text.opening for _, text in actor.arguments}:
                self._given[opening].spans.append(span)
            for phrase in actor.phrases:
                self.quoting[phrase].append(author)
            for _, text in actor.arguments:
                self.first_said[text.whole] = min(actor.start, self.first_said.get(text.whole, actor.start))
        last = max((actor.end for actor in activity.actors), default=0.0)
        for held in activity.texts:
            self._held[held.text.opening].add(held.since, last, (thread_id, held))
            self.first_said[held.text.whole] = min(held.since, self.first_said.get(held.text.whole, held.since))
            if held.origin == "field" and held.text.letters >= TELLING_LETTERS:
                self.produced[held.text.whole].append((thread_id, held))

    def threads_named(self, record: Record) -> set[str]:
        """A small number is in too many records to stand for a thread, unless it is the key."""
        found = {it for it in record.possible_thread_ids() if it in self.of_thread}
        return {it for it in found if it == record.item.key or len(it) > (3 if it.isdecimal() else 1)}

    def fits(self, record: Record) -> list[RecordFit]:
        when = record.start, record.end
        if not self.everyone.any_during(*when):
            return []
        named = self.threads_named(record)
        calls = dict.fromkeys(self.naming[record.key].during(*when) if record.key in self.naming else ())
        held: dict[str, list[StateText]] = {thread_id: [] for thread_id in sorted(named)}
        for opening in record.openings:
            if opening in self._given:
                calls.update(dict.fromkeys(self._given[opening].during(*when)))
            for thread_id, text in self._held[opening].during(*when) if opening in self._held else ():
                held.setdefault(thread_id, []).append(text)
        fits = [
            fit for call in calls if (fit := call_fit(record, call, call.thread_id in named)).spots or fit.names_key
        ]
        fits += filter(None, (self._state_fit(record, it, texts, it in named) for it, texts in held.items()))
        record.forget_words()
        return sorted(fits, key=lambda fit: (fit.author.actor.start, fit.author.actor.id))

    def _state_fit(self, record: Record, thread_id: str, texts: list[StateText], named: bool) -> RecordFit | None:
        """Any node may read the whole state, and so may a tool."""
        running = self.of_thread[thread_id].during(record.start, record.end)
        found = {text: at for text in texts if (at := record.holding(text.text))}
        spots: frozenset[Spot] = frozenset().union(*found.values())
        letters = record.letters_at(spots)
        is_most = letters >= 6 and 2 * letters >= record.letters and all(it.origin != "reply" for it in found)
        if not is_most and not any(record.letters_at(it) >= TELLING_LETTERS for it in found.values()):
            if not named:
                return None
            found = {text: at for text, at in found.items() if text.text.letters > 3}
            spots = frozenset().union(*found.values())
        # Only the texts that add words say how late the author must have run.
        needed: list[StateText] = []
        for text in sorted(found, key=lambda it: (-len(found[it]), -it.turn, it.since)):
            needed += [] if any(found[text] <= found[other] for other in needed) else [text]
        since = max((it.since for it in needed if it.text.letters >= TELLING_LETTERS or is_most), default=0.0)
        # Words of an earlier turn are there for any job to copy, while the thread happens to run again.
        turn = max((it.turn for it in needed), default=0)
        if not (authors := [it for it in running if it.actor.end > since and (named or it.actor.turn == turn)]):
            return None
        return RecordFit(
            record,
            authors,
            spots,
            frozenset(it.text.whole for it in needed),
            state=tuple(needed),
            names_thread=named,
            own=authors[-1].actor.user in record.labels,
        )


def call_fit(record: Record, call: Suspect, names_thread: bool = False) -> RecordFit:
    """It has no `spots` if the texts that it shares with the record are a small part of both."""
    actor = call.actor
    fit = RecordFit(record, [call], names_thread=names_thread, own=actor.user in record.labels)
    fit.key_argument = next((name for name, text in actor.arguments if text.whole == record.key), None)
    fit.key_in_result = record.key in actor.tokens and (record.generated_key or actor.reports == "wrote")
    fit.labels_given = record.labels.intersection(text.whole for _, text in actor.arguments)
    fit.echo = not record.phrases.isdisjoint(actor.phrases)
    contents = [(name, text) for name, text in actor.arguments if text.whole != record.key or not record.generated_key]
    found = {it: spots for it in contents if (spots := record.holding(it[1], any_part=actor.reports == "wrote"))}
    if not found:
        return fit
    spots = frozenset().union(*found.values())
    names = {record.key, *record.labels, *record.field_names}
    left = sum(it[1].letters for it in contents if it not in found and it[1].whole not in names)
    letters = record.letters_at(spots)
    is_telling = letters >= TELLING_LETTERS and 2 * letters >= left
    if not left or is_telling or 2 * letters > record.letters or (fit.names_key and record.generated_key):
        fit.spots, fit.texts = spots, frozenset(text.whole for _, text in found)
        fit.fed = frozenset(name for name, _ in found)
    return fit
