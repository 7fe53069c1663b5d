"""One pass over the Store: each record's fits, and what the records that nothing fits tell about tools and jobs."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from inspector.analysis.writes.records.fingerprints import hash_text
from inspector.analysis.writes.records.fits import FitFinder, RecordFit, Spans, Suspect
from inspector.analysis.writes.records.stored import Kind, Record, is_record
from inspector.model.store import Item

_JOB_SECONDS = 1.0
_MOST_LOOKED_AT = 50


class Survey:
    """`fits` has every record that something ran beside, or that a call names."""

    def __init__(self, finder: FitFinder, items: Iterable[Item]) -> None:
        self.finder = finder
        self.fits: dict[Record, list[RecordFit]] = {}
        self.key_counts: Counter[int] = Counter()
        self._quoted_old: set[Suspect] = set()
        self._listed_old: set[Suspect] = set()
        self._named_old: set[Suspect] = set()
        self._loading_nodes: set[str] = set()
        self._copies: dict[Kind, Spans[None]] = defaultdict(Spans)
        self._unexplained: dict[Kind, Spans[None]] = defaultdict(Spans)
        for item in items:
            if is_record(item):
                self._look_at(Record(item))
            else:
                self.key_counts[hash_text(item.key)] += 1
        # A tool that answers a bare key with the record's text did so too where that text has changed since.
        bare = [it for fits in self.fits.values() for it in fits if it.key_argument is not None and not it.spots]
        fetching = {it.author.usage for it in bare if it.echo}
        for fit in bare:
            fit.echo = fit.author.usage in fetching
        with_text = {it.author for fits in self.fits.values() for it in fits if it.fed}
        self.with_fit = {it.author for fits in self.fits.values() for it in fits if it.author.is_call and not it.state}
        self._taking_texts = {it.actor.name for it in with_text}
        # A tool may answer with the record that it wrote, and another user's older one may hold the same words.
        echoing = {it.author for fits in self.fits.values() for it in fits if it.fed and it.echo}
        quoted_old = {it for it in (self._quoted_old - echoing) | self._listed_old if it.actor.reports != "wrote"}
        writing, quoting = (Counter(it.usage for it in calls) for calls in (with_text - quoted_old, quoted_old))
        self._readers = {usage for usage, count in quoting.items() if 2 * count >= writing[usage]}
        self._leaves_alone = {it.usage for it in self._named_old}

    def _look_at(self, record: Record) -> None:
        finder = self.finder
        self.key_counts[record.key] += 1
        fits = finder.fits(record)
        named = record.key in finder.naming
        if fits or named or finder.everyone.any_during(record.start, record.end):
            self.fits[record] = fits
        if not record.end:
            return
        for span in finder.naming[record.key].spans if named and record.generated_key else ():
            if span.start > record.end:
                is_given = any(text.whole == record.key for _, text in span.value.actor.arguments)
                (self._named_old if is_given else self._listed_old).add(span.value)
        for phrase in record.phrases if finder.quoting else ():
            for call in finder.quoting.get(phrase, ())[-_MOST_LOOKED_AT:]:
                if call.actor.start > record.end and all(it.whole != phrase for _, it in call.actor.arguments):
                    self._quoted_old.add(call)
        for whole in record.telling if finder.produced else ():
            if finder.first_said.get(whole, 0.0) > record.end:
                self._loading_nodes.update(text.node for _, text in finder.produced.get(whole, ())[:_MOST_LOOKED_AT])
        if not fits:
            around = record.start - _JOB_SECONDS, record.end + _JOB_SECONDS, None
            self._unexplained[record.kind].add(*around)
            if self.is_copy(record):
                self._copies[record.kind].add(*around)

    def is_copy(self, record: Record) -> bool:
        """For a record that nothing fits: whether it holds what some thread said before, or a thread's id."""
        said = (self.finder.first_said.get(whole, record.end) for whole in record.telling)
        return any(time < record.start for time in said) or bool(self.finder.threads_named(record))

    def count_unexplained(self, kind: Kind, since: float) -> int:
        spans = self._unexplained[kind].spans if kind in self._unexplained else ()
        return sum(span.end - _JOB_SECONDS >= since for span in spans)

    def is_first_to_name(self, author: Suspect, record: Record) -> bool:
        """Whether the key was nowhere before this author had run."""
        spans = self.finder.naming[record.key].spans if record.key in self.finder.naming else ()
        is_given = any(text.whole == record.key for _, text in author.actor.arguments)
        is_known = self.finder.first_said.get(record.key, author.actor.end) < author.actor.start
        return not (is_given or is_known or any(span.start < author.actor.start for span in spans))

    def was_quoted(self, fit: RecordFit) -> bool:
        """Whether a call of the same thread gave the record's text back."""
        calls = self.finder.of_thread[fit.author.thread_id].spans
        return any(not fit.record.phrases.isdisjoint(span.value.actor.phrases) for span in calls)

    def takes_texts(self, call: Suspect) -> bool:
        """Whether its tool has put its own arguments into some record."""
        return call.actor.name in self._taking_texts

    def only_reads(self, call: Suspect) -> bool:
        """Whether calls like this one give back records that are older than they are."""
        return call.usage in self._readers

    def leaves_records_alone(self, call: Suspect) -> bool:
        """Whether a call like this one was given a record's key, and didn't change it."""
        return call.usage in self._leaves_alone

    def loads_records(self, node: str) -> bool:
        """Whether the node has put into the state a text that a record held before any thread did."""
        return node in self._loading_nodes

    def is_beside_copies(self, record: Record) -> bool:
        """Whether something outside the runs was then making such records from the threads' words."""
        return record.kind in self._copies and self._copies[record.kind].any_during(record.start, record.end)

    def is_beside_unexplained(self, record: Record) -> bool:
        """Whether such records were then being made by something unknown, such as an import."""
        return record.kind in self._unexplained and self._unexplained[record.kind].any_during(record.start, record.end)

    def has_own_key(self, record: Record) -> bool:
        """Whether naming the key is naming this record."""
        return record.generated_key and self.key_counts[record.key] == 1
