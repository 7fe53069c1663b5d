"""Erasing a user: their threads, then their items, then the vectors that earlier deletions left, as one change."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from inspector.analysis.owners.belongings import Belongings
from inspector.analysis.writes import index_file
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.cleanup.deleting import delete
from inspector.cleanup.erasure_journal import journal_path, write_journal
from inspector.cleanup.plan import Plan, make_plan
from inspector.cleanup.scrubbing import Scrubber
from inspector.cleanup.undo_file import new_change_id
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems, ChosenThreads, LongLock, Name, Noun, OfUser, Ticks
from inspector.model.erasure import ErasureOutcome, ErasureRow, UserTrace
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.store import ItemQuery, Namespace, visible_namespace
from inspector.model.text import visible_name
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import all_writable, writable_checkpoints, writable_store, write_refusal
from inspector.sources.writable.protocols import CandidateRow, WritableStore

_Found = list[tuple[Noun, CandidateRow]]


class Erasure:
    """Making one only reads. `rows` has the user's own first, and then the traces."""

    def __init__(self, sources: Sources, theirs: Belongings, traces: Sequence[UserTrace]) -> None:
        self._sources, self._theirs, self._journal = sources, theirs, journal_path(sources, theirs.user)
        self._plans: dict[Noun, Plan] = {}
        self._found: list[_Found] = []
        self.rows: list[ErasureRow] = []
        self.notes = [*_cautions(sources, theirs)]
        self.outcome = ErasureOutcome()
        self._add_traces([*self._add_namespaces(), *self._add_threads(), *traces])
        self.databases = tuple(dict.fromkeys(plan.target.name for plan in self._plans.values()))
        self.refusal = write_refusal(sources) if self._plans else tr("None of these sources can be changed here.")

    @property
    def own_rows(self) -> list[int]:
        return [number for number, row in enumerate(self.rows) if row.trace is None]

    def names(self, rows: Collection[int], noun: Noun | None = None) -> list[Name]:
        found = (pair for row in sorted(rows) for pair in self._found[row])
        return [self._plans[kind].target.locate(it.key) for kind, it in found if noun in (None, kind)]

    def long_lock(self, rows: Collection[int], erase: bool) -> LongLock | None:
        if (threads := self._plans.get("thread")) is None:
            return None
        return replace(threads, found=self._chosen(rows, "thread")).long_lock(Ticks(), erase)

    def stop(self) -> None:
        for plan in self._plans.values():
            plan.stopped = True

    def apply(self, rows: Collection[int], *, erase: bool) -> ErasureOutcome:
        """If it fails or is stopped, `outcome` says how far it came."""
        if self.refusal:
            raise SourceError(self.refusal)
        outcome = self.outcome = ErasureOutcome(sum(len(self._found[row]) for row in rows))
        if outcome.total:
            write_journal(self._journal, self._theirs)
        parts = {noun: new_change_id() for noun in sorted(self._plans, key=lambda noun: (noun != "thread", noun))}
        selection = OfUser("" if erase else self._theirs.user, tuple(parts.values()))
        for noun, change_id in parts.items():
            plan = self._plans[noun]
            plan.found = self._chosen(rows, noun)
            try:
                delete(self._sources, plan, Ticks(), erase=erase, as_part=(selection, change_id))
            finally:
                outcome.done += plan.outcome.done
                outcome.items += plan.outcome.done * (noun == "item")
                outcome.threads += plan.outcome.done * (noun == "thread")
                outcome.skipped += plan.outcome.skipped
                outcome.undo_id = outcome.undo_id or plan.outcome.undo_id
            if plan.stopped:
                return outcome
        self._note_newcomers(rows)
        if erase:
            self._clear_own_files(rows)
        return outcome

    def _chosen(self, rows: Collection[int], noun: Noun) -> list[CandidateRow]:
        return [found for row in sorted(rows) for kind, found in self._found[row] if kind == noun]

    def _note_newcomers(self, rows: Collection[int]) -> None:
        """What an agent put in their namespaces since the preview is left, and must not pass for gone."""
        known = {*self.names(rows, "item")}
        for row in (self.rows[number] for number in rows):
            if row.namespace:
                target = self._plans["item"].target
                assert isinstance(target, WritableStore)
                for found in target.find_items(ItemQuery(row.namespace, exact=True)):
                    if target.locate(found.key) not in known:
                        self.outcome.total += 1
                        self.outcome.skipped.append(target.skipped(found.key, "changed"))

    def _clear_own_files(self, rows: Collection[int]) -> None:
        theirs, taken = self._theirs, {*self.names(rows)}
        scrubber = Scrubber(theirs, taken, spared={*self.names({*self.own_rows} - {*rows})})
        scrubber.scrub(all_writable(self._sources), self.outcome)
        threads = {*theirs.earlier.heads, *scrubber.threads, *(name for labels, name in taken if labels is None)}
        if self._sources.checkpoints:
            self._sources.keep(ThreadIndex).forget(threads)
        index_file.forget_threads(threads)
        if not self.outcome.skipped:
            with suppress(FileNotFoundError):
                self._journal.unlink()

    def _add(self, what: Namespace | str | UserTrace, found: _Found, vector_size: int = 0) -> None:
        nouns, size = [noun for noun, _ in found], sum(it.size for _, it in found)
        counts = nouns.count("item"), nouns.count("thread"), size, nouns.count("orphaned embedding")
        self.rows.append(ErasureRow(what, *counts, vector_size))
        self._found.append(found)

    def _plan(self, selection: ChosenItems | ChosenThreads) -> Plan | None:
        """None, with a note of the reason, if that source can't be changed."""
        try:
            (writable_store if isinstance(selection, ChosenItems) else writable_checkpoints)(self._sources, "delete")
        except SourceError as error:
            self.notes.append(str(error))
            return None
        plan = make_plan(self._sources, selection)
        self.notes += plan.notes
        self._plans[plan.noun] = plan
        return plan

    def _add_namespaces(self) -> list[UserTrace]:
        """Returns the items that can't be deleted."""
        store, namespaces = self._sources.store, self._theirs.namespaces
        if store is None:
            return []
        if (plan := self._plan(ChosenItems(()))) is None:
            items = (item for name in namespaces for item in store.items(ItemQuery(name, exact=True)))
            return [UserTrace(StoreAddress(item.namespace, item.key), "read-only") for item in items]
        assert isinstance(plan.target, WritableStore)
        self._plans["orphaned embedding"] = Plan(plan.target, "orphaned embedding", plan.selection)
        found: defaultdict[Namespace, _Found] = defaultdict(list)
        for name in track(namespaces, tr("Finding what would be deleted")):
            found[name] += (("item", it) for it in plan.target.find_items(ItemQuery(name, exact=True)))
        for orphan in track(plan.target.find_orphans(())):
            if self._theirs.has_namespace(name := plan.target.locate(orphan.key)[0]):
                found[name].append(("orphaned embedding", orphan))
        vectors = dict(store.embedding_sizes()) if found else {}
        for name in sorted(found):
            self._add(name, found[name], vectors.get(name, 0))
        return []

    def _add_threads(self) -> list[UserTrace]:
        """Returns those that can't be deleted."""
        if self._sources.checkpoints is None:
            return []
        if (plan := self._plan(ChosenThreads(tuple(self._theirs.threads)))) is None:
            return [UserTrace(name, "read-only") for name in self._theirs.threads]
        found = {plan.target.locate(it.key)[1]: it for it in plan.found}
        for name in filter(found.__contains__, self._theirs.threads):
            self._add(name, [("thread", found[name])])
        return []

    def _add_traces(self, traces: Sequence[UserTrace]) -> None:
        """Nothing is looked up for what is someone else's, so that no choice of rows can take it."""
        free = [trace.where for trace in traces if not trace.is_anothers]
        selections: dict[Noun, ChosenItems | ChosenThreads] = {
            "item": ChosenItems(tuple(it for it in free if isinstance(it, StoreAddress))),
            "thread": ChosenThreads(tuple(it for it in free if isinstance(it, str))),
        }
        found: dict[object, _Found] = {}
        for noun in selections.keys() & self._plans.keys():
            plan = make_plan(self._sources, selections[noun])
            for candidate in plan.found:
                namespace, name = plan.target.locate(candidate.key)
                found[name if namespace is None else StoreAddress(namespace, name)] = [(noun, candidate)]
        for trace in traces:
            self._add(trace, found.get(trace.where, []))


def _cautions(sources: Sources, theirs: Belongings) -> Iterator[str]:
    if not (theirs.namespaces or theirs.threads):
        yield tr("No thread or namespace is known to be {0}'s. Ids match exactly, and by case.").format(
            visible_name(theirs.user)
        )
    if not sources.checkpoints:
        yield tr("No checkpointer is open, so their threads are not covered.")
    if not sources.store:
        yield tr("No Store is open, so their memories are not covered.")
    if not sources.workspaces:
        yield tr("No workspace is open, so files on disk were not searched.")
    if not theirs.has_telling_id:
        yield tr("The id is too short to look for in texts.")
    if tenants := theirs.tenants():
        yield tr("This id stands in several groups, and is taken for one person: {0}.").format(
            ", ".join(map(visible_namespace, tenants[:5]))
        )
    owners = theirs.owners
    writers = {owners.user_of_thread(it.thread_id) for it in owners.uses if it.wrote and it.where in theirs.namespaces}
    if others := sorted(it for it in writers if it and it != theirs.user):
        yield tr("Threads of other users wrote to these namespaces too: {0}.").format(
            ", ".join(map(visible_name, others[:5]))
        )
