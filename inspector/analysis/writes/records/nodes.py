"""Whether one of a thread's nodes put a record, and which, where its time is too coarse to tell."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from inspector.analysis.writes.records.fits import RecordFit, Suspect
from inspector.analysis.writes.records.stored import Kind

_BURST_SECONDS = 2

Turn = tuple[str, int]


def kinds_made_in_a_burst(fits: Iterable[RecordFit], everyone: Iterable[Suspect]) -> Iterator[Kind]:
    """Those that nodes fit at one moment only, and in few of their runs: a job may have copied the last turns' words.

    A lone record counts only if its turn has another kind to account for what the nodes did.
    """
    by_kind: dict[Kind, list[RecordFit]] = defaultdict(list)
    kinds_of: dict[Turn, set[Kind]] = defaultdict(set)
    for fit in (it for it in fits if not it.author.is_call):
        by_kind[fit.record.kind].append(fit)
        kinds_of[_turn(fit.author)].add(fit.record.kind)
    runs: dict[str, set[Turn]] = defaultdict(set)
    for author in everyone if by_kind else ():
        runs[author.actor.name].add(_turn(author))
    for kind, same in by_kind.items():
        times, turns = [it.record.start for it in same], {_turn(it.author) for it in same}
        fewest_runs = min(len(runs[it.actor.name]) for fit in same for it in fit.authors)
        is_rare = max(times) - min(times) < _BURST_SECONDS and 2 * len(turns) < fewest_runs
        if is_rare and (len(turns) > 1 or any(len(kinds_of[turn]) > 1 for turn in turns)):
            yield kind


def _turn(author: Suspect) -> Turn:
    return author.thread_id, author.actor.turn


class NodeNamer:
    """The node that makes a kind of record is among those that fit every one of them."""

    def __init__(self, fits: Iterable[RecordFit]) -> None:
        self._always: dict[Kind, set[str]] = {}
        for fit in fits:
            names = {it.actor.name for it in fit.authors}
            self._always[fit.record.kind] = self._always.get(fit.record.kind, names) & names

    def choose(self, fit: RecordFit) -> tuple[Suspect, tuple[str, ...], bool]:
        """The likeliest run, the names of the other nodes that fit, and whether the evidence singles it out."""
        always = self._always.get(fit.record.kind, set())
        nodes = [it for it in fit.authors if it.actor.name in always] or fit.authors
        # A text is put in the run that brought it. Without one, a later run would have put the record again.
        turn = nodes[0 if fit.state else -1].actor.turn
        nodes = [it for it in nodes if it.actor.turn == turn]
        if fit.record.exact:
            nodes = [it for it in nodes if it.actor.role != "wrapper"] or nodes
        names = dict.fromkeys(it.actor.name for it in nodes)
        made_text = {it.node for it in fit.state if it.origin == "field"}
        own = [it for it in nodes if it.actor.role in ("silent", "node")]
        # A node that changes no state is there for what else it does.
        likely = [it for it in own if it.actor.role == "silent"]
        if not likely and all(it.actor.name in made_text for it in own):
            likely = own
        author = (likely or nodes)[-1]
        known = len({it.actor.name for it in likely or nodes}) == 1 and bool(author.actor.name)
        return author, tuple(name for name in names if name and (name != author.actor.name or not known)), known
