"""What the records with one clear author teach: which tools and nodes write what, and for whom."""

from collections import defaultdict
from collections.abc import Iterable

from inspector.analysis.writes.records.fingerprints import hash_text
from inspector.analysis.writes.records.fits import RecordFit, Suspect
from inspector.analysis.writes.records.stored import Kind, Record
from inspector.model.store import Namespace

_NODES = ""  # stands for the nodes of a thread, where a tool's name would


def maker_of(fit: RecordFit) -> str:
    return fit.author.actor.name if fit.author.is_call else _NODES


class Habits:
    """`records` show which labels differ between records of one kind. Those say whose a namespace is."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.of_tool: dict[str, list[RecordFit]] = defaultdict(list)
        self._kinds: set[tuple[str, Kind]] = set()
        self._labels: dict[tuple[str, int], set[str]] = defaultdict(set)  # by thread and user
        self._spent: dict[Suspect, list[RecordFit]] = defaultdict(list)
        namespaces: dict[Kind, set[Namespace]] = defaultdict(set)
        for record in records:
            namespaces[record.kind].add(record.item.namespace)
        places = (set(labels) for same in namespaces.values() for labels in zip(*same, strict=True))
        self._varying = {label for labels in places if len(labels) > 1 for label in labels}

    def learn(self, fit: RecordFit) -> None:
        author, record = fit.author, fit.record
        self._kinds.add((maker_of(fit), record.kind))
        self._labels[author.thread_id, author.actor.user].update(record.item.namespace)
        if author.is_call:
            self.of_tool[author.actor.name].append(fit)
            self._spent[author].append(fit)

    def writes_such(self, fit: RecordFit) -> bool:
        return (maker_of(fit), fit.record.kind) in self._kinds

    def owner_of(self, record: Record) -> frozenset[str]:
        return frozenset(self._varying.intersection(record.item.namespace))

    def is_at_home(self, fit: RecordFit) -> bool:
        """Whether the namespace is the run's user's, or that of whoever the thread has surely written for."""
        author = fit.author
        owner = {it for it in self.owner_of(fit.record) if hash_text(it) not in fit.labels_given}
        return fit.own or (bool(owner) and owner <= self._labels.get((author.thread_id, author.actor.user), set()))

    def is_spent(self, fit: RecordFit) -> bool:
        """Whether the call is known to have put these texts into another record of this kind."""
        return any(it.record.is_like(fit.record) and fit.texts <= it.texts for it in self._spent.get(fit.author, ()))

    def has_written(self, call: Suspect) -> bool:
        return call in self._spent
