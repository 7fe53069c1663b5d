"""Deciding who last put each record. A record is claimed only where the evidence leaves one author."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from inspector.analysis.writes.records.activity import ThreadActivity
from inspector.analysis.writes.records.claims import Authorship, Claim, evidence_of
from inspector.analysis.writes.records.earlier import earlier_claims
from inspector.analysis.writes.records.fits import FitFinder, RecordFit, Suspect
from inspector.analysis.writes.records.habits import Habits, maker_of
from inspector.analysis.writes.records.nodes import NodeNamer, kinds_made_in_a_burst
from inspector.analysis.writes.records.stored import Kind, Record
from inspector.analysis.writes.records.survey import Survey
from inspector.model.evidence import ReasonCode
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.store import Item

_MOST_RIVALS = 20


def match_records(activities: Iterable[ThreadActivity], items: Iterable[Item]) -> Authorship:
    """`items` are the whole Store's, and aren't read if nothing ran that could have written one."""
    finder = FitFinder(activities)
    if not finder.everyone.spans:
        return Authorship()
    return _Matcher(Survey(finder, track(items, tr("Looking for the authors of records")))).answer()


class _Matcher:
    """First the records that leave no choice. What those teach then decides the rest, where it can."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._habits = Habits(survey.fits)
        self._seconds: dict[tuple[object, Kind], set[int]] = defaultdict(set)  # when each way of fitting was seen
        self._decided: dict[Record, list[RecordFit]] = {}
        self._by_habit: set[Record] = set()
        self._open = {record: self._plausible(fits) for record, fits in track(survey.fits.items()) if fits}
        for record, fits in self._open.items():
            for fit in fits if _wrote_together(fits, survey) else ():
                self._seconds[_way(fit), record.kind].add(int(record.start))
        everyone = (span.value for span in survey.finder.everyone.spans)
        self._bursts = set(kinds_made_in_a_burst((fit for fits in self._open.values() for fit in fits), everyone))

    def answer(self) -> Authorship:
        survey, habits = self._survey, self._habits
        self._decide(lambda fits: fits)
        for _ in range(2):
            before = set(self._decided)
            self._decide(self._preferred)
            self._by_habit |= self._decided.keys() - before
        self._decide_by_time()
        self._suspect_silent_nodes()
        decided = [fit for fits in self._decided.values() for fit in fits]
        namer = NodeNamer(fit for fit in decided if not fit.author.is_call)
        claims = [self._claim(fit, namer, is_last=fit is fits[-1]) for fits in self._decided.values() for fit in fits]
        claims += earlier_claims(survey, habits)
        written = {(claim.author, claim.address) for claim in claims}
        doubts = (
            self._claim(fit, namer, is_last=True)
            for record, fits in self._open.items()
            if record not in self._decided
            for fit in fits[:_MOST_RIVALS]
            if (fit.author, record.address) not in written
        )
        return Authorship(*(tuple(sorted(it, key=_order)) for it in (claims, doubts)))

    def _plausible(self, fits: Sequence[RecordFit]) -> list[RecordFit]:
        """Without those that only read, and those that account for less of the record than another does."""
        kept = [it for fit in fits for it in self._calls_and_nodes(fit) if not self._only_read(it)]
        kept = [fit for fit in kept if not self._is_foreign(fit)]
        # What a subagent was asked, or answered, only repeats what its own calls put.
        inner = {fit.author.thread_id for fit in kept if fit.fed and fit.author.actor.reports != "delegated"}
        kept = [fit for fit in kept if fit.author.actor.reports != "delegated" or fit.author.thread_id not in inner]
        kept = [fit for fit in kept if not any(_may_have_read(fit, other) for other in kept if other is not fit)]
        clues = {fit.clues for fit in kept}
        return [fit for fit in kept if self._reports_change(fit) or not any(fit.clues < other for other in clues)]

    def _calls_and_nodes(self, fit: RecordFit) -> Iterator[RecordFit]:
        """A tool can read the state too, so one that ran then, and did nothing else that shows, may be the author."""
        if fit.fed or fit.names_key:
            yield fit
            return
        survey = self._survey
        if nodes := [it for it in fit.authors if not it.is_call]:
            yield replace(fit, authors=nodes)
        for call in (it for it in fit.authors if it.is_call and it not in survey.with_fit and it.actor.timed):
            takes_no_text = not call.actor.arguments and not any(it.actor.role == "silent" for it in nodes)
            if fit.record.exact or takes_no_text or (call.actor.reports == "wrote" and not survey.takes_texts(call)):
                yield replace(fit, authors=[call])

    def _only_read(self, fit: RecordFit) -> bool:
        survey, author = self._survey, fit.author
        if not author.is_call:
            loaded = [it for it in fit.state if it.origin == "field" and survey.loads_records(it.node)]
            return bool(loaded) and len(loaded) == len(fit.state) and not fit.names_thread
        if author.actor.reports in ("nothing", "deleted") and not (fit.record.exact and author.actor.timed and fit.fed):
            return True
        is_bare_key = fit.names_key and not fit.spots and not fit.reports_write
        return survey.only_reads(author) or (is_bare_key and survey.leaves_records_alone(author))

    def _is_foreign(self, fit: RecordFit) -> bool:
        """Whether the namespace is another known user's, and nothing but a common text ties the author to it."""
        record = fit.record
        others = [it for it in record.labels - fit.labels_given if it in self._survey.finder.of_user]
        is_tied = fit.own or fit.names_thread or (fit.names_key and self._survey.has_own_key(record))
        return bool(fit.author.actor.user and others and not is_tied)

    def _reports_change(self, fit: RecordFit) -> bool:
        """Whether the call names this very record, and says that it wrote."""
        return fit.names_key and fit.reports_write and self._survey.has_own_key(fit.record)

    def _decide(self, choose: Callable[[list[RecordFit]], list[RecordFit]]) -> None:
        chosen = {record: choose(fits) for record, fits in track(self._open.items()) if record not in self._decided}
        found = [
            fit
            for fits in chosen.values()
            if _wrote_together(fits, self._survey) and any(map(self._convinces, fits))
            for fit in fits
        ]
        picked = {fit.record: chosen[fit.record] for fit in found}
        # A record that another author's own words account for is no copy.
        undecided = {
            record: [fit for fit in fits if all(other.spots <= fit.spots for other in fits[:_MOST_RIVALS])]
            for record, fits in self._open.items()
            if record not in picked and record not in self._decided
        }
        copies = self._possible_copies(found, (undecided | self._decided | picked).values())
        for fit in found:
            if fit.record not in copies:
                self._decided.setdefault(fit.record, []).append(fit)
                self._habits.learn(fit)

    def _convinces(self, fit: RecordFit) -> bool:
        """Whether a fit that has no rival is more than chance."""
        survey, record, actor = self._survey, fit.record, fit.author.actor
        is_habit, says_so = self._habits.writes_such(fit), fit.reports_write
        recurs = len(self._seconds[_way(fit), record.kind]) > 1
        exact = record.exact and actor.timed
        if self._reports_change(fit):
            return True
        if actor.reports == "delegated":
            return False
        if survey.is_beside_copies(record) and not is_habit and not (fit.names_key and survey.has_own_key(record)):
            return False
        if not fit.author.is_call or not (fit.fed or fit.names_key):
            if exact or fit.names_thread:
                return True
            if record.kind in self._bursts:
                return False
            if any(it.origin == "input" for it in fit.state):
                return True
            # A node or a model may have got the text from the record, in the second in which that was put.
            opens_run = all(it.first for it in fit.state)
            return recurs or not (opens_run or survey.is_beside_unexplained(record) or survey.was_quoted(fit))
        if not fit.spots:
            if survey.has_own_key(record):
                return recurs or (exact and not fit.echo)
            return says_so and (exact or self._habits.is_at_home(fit) or survey.key_counts[record.key] == 1)
        if not actor.timed:
            return says_so or fit.names_key or is_habit
        return says_so or exact or is_habit or recurs or not fit.echo

    def _preferred(self, fits: list[RecordFit]) -> list[RecordFit]:
        """Each test that some of the fits pass rules out those that don't."""
        habits = self._habits
        has_silent_node = any(it.actor.role == "silent" for fit in fits for it in fit.authors)
        in_state = frozenset().union(*(fit.spots for fit in fits if not fit.fed))
        tests: list[Callable[[RecordFit], bool]] = [
            lambda fit: fit.names_key and self._survey.has_own_key(fit.record) and not fit.echo,
            habits.is_at_home,
            habits.writes_such,
            lambda fit: bool(fit.fed) and fit.author.actor.reports == "wrote",
            lambda fit: bool(fit.fed) and not fit.spots <= in_state,
            lambda fit: not has_silent_node and (bool(fit.fed) or fit.author.actor.reports == "wrote"),
            lambda fit: any(it.actor.role != "wrapper" for it in fit.authors),
        ]
        fits = [fit for fit in fits if not habits.is_spent(fit)]
        for number, test in enumerate(tests):
            # Whose namespace it is can't choose between two authors in one thread, and nothing else between threads.
            if number < 3 or len({fit.author.thread_id for fit in fits}) == 1 or _differ_in_maker(fits):
                fits = [fit for fit in fits if test(fit)] or fits
        return fits

    def _possible_copies(self, found: Sequence[RecordFit], standing: Iterable[Sequence[RecordFit]]) -> set[Record]:
        """Where the same texts of one author are in two records, one may be somebody else's copy of the other."""
        by_source: dict[object, list[RecordFit]] = defaultdict(list)
        for fit in (fit for fits in standing for fit in fits):
            for text in fit.texts or [0]:
                by_source[_source(fit), text].append(fit)
        copies = set()
        for fit in found:
            others = (it for it in by_source[_source(fit), min(fit.texts or [0])][:_MOST_RIVALS] if _is_twin(fit, it))
            recurs = len(self._seconds[_way(fit), fit.record.kind]) > 1
            for other in others:
                writes_both = recurs and (fit.record.exact or not other.record.is_like(fit.record))
                exact = fit.record.exact and other.record.exact and not self._survey.is_beside_copies(fit.record)
                if not (writes_both or exact or self._rank(fit) > self._rank(other)):
                    copies.add(fit.record)
        return copies

    def _rank(self, fit: RecordFit) -> tuple[object, ...]:
        return len(fit.texts), fit.names_key, len(fit.labels_given), self._habits.is_at_home(fit)

    def _decide_by_time(self) -> None:
        """A node or tool may write what no checkpoint holds, such as a model's summary. Only exact times can show that.

        It must be the one thing that was running, and so for most of the unexplained records of that kind.
        """
        survey = self._survey
        alone: dict[tuple[str, Kind], list[RecordFit]] = defaultdict(list)
        for record in (it for it, fits in survey.fits.items() if it.exact and not self._open.get(it)):
            running = survey.finder.everyone.during(record.start, record.end)
            fits = [RecordFit(record, [it], own=it.actor.user in record.labels) for it in running[:_MOST_RIVALS]]
            fits = [it for it in fits if it.own] or [it for it in fits if not self._is_foreign(it)]
            fits = [it for it in fits if it.author.actor.role != "wrapper"] or fits
            if len(fits) == 1 and len(running) <= _MOST_RIVALS and _may_write_unseen(fits[0], survey):
                alone[fits[0].author.actor.name, record.kind].append(fits[0])
        for (_, kind), fits in alone.items():
            runs = Counter(fit.author for fit in fits)
            others = survey.count_unexplained(kind, since=min(it.actor.start for it in runs))
            is_routine = len(runs) >= (2 if all(fit.own for fit in fits) else 3) and 5 * len(fits) >= 4 * others
            for fit in fits:
                if is_routine and not survey.is_copy(fit.record):
                    self._decided[fit.record] = [fit]
                    self._by_habit.add(fit.record)
                elif fit.own:
                    self._open[fit.record] = [fit]

    def _suspect_silent_nodes(self) -> None:
        """A time to the second proves nothing. But the user's own run was there, so it isn't known to be outside."""
        survey = self._survey
        for record in (it for it in survey.fits if not it.exact and not self._open.get(it) and not survey.is_copy(it)):
            users = sorted(it for it in record.labels if it in survey.finder.of_user)
            nodes = [it for user in users for it in survey.finder.of_user[user].during(record.start, record.end)]
            self._open[record] = [RecordFit(record, [it], own=True) for it in nodes if it.actor.role == "silent"]

    def _claim(self, fit: RecordFit, namer: NodeNamer, *, is_last: bool) -> Claim:
        record, item = fit.record, fit.record.item
        evidence: list[ReasonCode] = [*evidence_of(fit), "put_during_step" if record.exact else "put_in_same_second"]
        if record in self._by_habit and self._habits.writes_such(fit) and len(self._seconds[_way(fit), record.kind]):
            evidence.append("writes_such_records")
        author, others, known = (fit.author, (), True) if fit.author.is_call else namer.choose(fit)
        # SQLite resets both times at each put, and keeps neither to the microsecond.
        never_updated = bool(item.created_at and item.created_at.microsecond and item.created_at == item.updated_at)
        is_new_key = (
            self._survey.has_own_key(record) and not fit.names_thread and self._survey.is_first_to_name(author, record)
        )
        return Claim(
            author,
            item.namespace,
            item.key,
            tuple(evidence),
            "current" if is_last else "earlier",
            created=never_updated or is_new_key,
            other_nodes=others,
            node_known=known,
            item=item if is_last else None,
        )


def _order(claim: Claim) -> tuple[object, ...]:
    return claim.author.actor.start, claim.author.actor.id, claim.namespace or (), claim.key or ""


def _way(fit: RecordFit) -> object:
    return maker_of(fit), bool(fit.spots)


def _source(fit: RecordFit) -> object:
    return fit.author if fit.author.is_call else fit.author.thread_id


def _differ_in_maker(fits: Sequence[RecordFit]) -> bool:
    return len(set(map(maker_of, fits))) > 1


def _may_have_read(fit: RecordFit, other: RecordFit) -> bool:
    """Whether `fit` may only repeat what `other` had already put."""
    actor = other.author.actor
    if not other.spots or not fit.spots <= other.spots:
        return False
    if fit.author.is_call and (fit.fed or fit.names_key):
        is_quiet = not other.echo or actor.reports == "wrote"
        is_later = other.authors[0].actor.start < fit.author.actor.end
        return fit.echo and fit.author.actor.reports != "wrote" and is_quiet and is_later
    return bool(other.fed and fit.state) and all(it.origin != "input" and it.since >= actor.end for it in fit.state)


def _wrote_together(fits: Sequence[RecordFit], survey: Survey) -> bool:
    """Whether these all wrote the record, one after another, rather than being rivals for one write."""
    if len(fits) <= 1 or not all(fit.fed or fit.names_key for fit in fits):
        return len(fits) == 1
    is_one_tool = not _differ_in_maker(fits) and len({fit.author.actor.reports for fit in fits}) == 1
    if survey.has_own_key(fits[0].record) and all(fit.names_key for fit in fits):
        return (is_one_tool and all(fit.spots for fit in fits)) or all(fit.reports_write for fit in fits)
    if len({(fit.author.thread_id, fit.author.actor.user) for fit in fits}) > 1:
        return False
    counts = Counter(spot for fit in fits for spot in fit.spots)
    each_adds_words = all(any(counts[spot] == 1 for spot in fit.spots) for fit in fits)
    return each_adds_words and (is_one_tool or all(fit.reports_write for fit in fits))


def _is_twin(fit: RecordFit, other: RecordFit) -> bool:
    if other.record is fit.record or not fit.texts <= other.texts:
        return False
    # Without a text, only records of one kind and key can be each other's copies.
    return bool(fit.texts) or (fit.record.key == other.record.key and fit.record.kind == other.record.kind)


def _may_write_unseen(fit: RecordFit, survey: Survey) -> bool:
    author: Suspect = fit.author
    if not author.actor.timed:
        return False
    if author.is_call:
        return author.actor.reports == "wrote" or (fit.own and not survey.only_reads(author))
    return fit.own or author.actor.role == "silent"
