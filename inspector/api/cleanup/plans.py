"""Changes for `Inspector` and the commands. A plan only shows what would change, until its `apply` is called."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property

from inspector.api.arguments import Age, Labels, OtherSource, as_connection, as_namespace, as_tuple
from inspector.api.cleanup import history
from inspector.cleanup import copies, deleting, overview
from inspector.cleanup.plan import make_plan
from inspector.cleanup.ttl import check_ttl, set_ttl
from inspector.model import cleanup
from inspector.model.address import StoreAddress
from inspector.model.cleanup import Candidate, ChangeHistory, Copy, LongLock, Outcome, Selection, Ticks
from inspector.model.cleanup_rule import CleanupRule, parse_age, parse_rule
from inspector.model.editing import Ttl
from inspector.model.errors import BadInputError
from inspector.model.item_filter import parse_filter, parse_pattern
from inspector.sources.opened import Sources


class DeletionPlan:
    """The items or threads that a deletion would take. `refusal` says why this connection can't apply it."""

    def __init__(self, sources: Sources, selection: Selection) -> None:
        self._sources, self._erased = sources, False
        self._plan = plan = make_plan(sources, selection)
        self.database, self.noun, self.description = plan.target.name, plan.noun, cleanup.in_words(selection)
        self.count, self.size, self.notes, self.refusal = len(plan.found), plan.size, tuple(plan.notes), plan.refusal

    @cached_property
    def rows(self) -> tuple[Candidate, ...]:
        return tuple(map(self._plan.candidate, self._plan.found))

    @property
    def outcome(self) -> Outcome:
        """What `apply` has done, even if it failed part of the way."""
        return self._plan.outcome

    def long_lock(self, *, erase: bool = False) -> LongLock | None:
        return self._plan.long_lock(Ticks(), erase)

    def apply(self, *, erase: bool = False) -> Outcome:
        """Delete those that are still as they were. With `erase` there is no undo."""
        self._erased = erase
        return deleting.delete(self._sources, self._plan, Ticks(), erase=erase)

    def surviving_copies(self) -> list[Copy]:
        """After `apply`: the threads and the older undo files in which what was deleted lives on."""
        return [
            copy for part in copies.surviving_copies(self._sources, self._plan, erased=self._erased) for copy in part
        ]


class TtlPlan:
    """The items that would get a new TTL, or lose theirs. `refusal` says why this connection can't apply it."""

    def __init__(self, sources: Sources, selection: cleanup.ItemSelection, ttl: Ttl) -> None:
        self._sources, self._ttl = sources, ttl
        self._plan = plan = make_plan(sources, selection, "ttl")
        check_ttl(plan, ttl)
        self.database, self.count = plan.target.name, len(plan.found)
        self.notes, self.refusal = tuple(plan.notes), plan.refusal

    @cached_property
    def rows(self) -> tuple[Candidate, ...]:
        return tuple(map(self._plan.candidate, self._plan.found))

    @property
    def outcome(self) -> Outcome:
        """What `apply` has done, even if it failed part of the way."""
        return self._plan.outcome

    def apply(self) -> Outcome:
        """Change those that are still as they were, as one change with one undo."""
        return set_ttl(self._sources, self._plan, Ticks(), self._ttl)


class UndoPlan:
    """What taking a change back would restore. See `UndoPreview` for the fields."""

    def __init__(self, sources: Sources, change_id: str) -> None:
        self._sources = sources
        preview = history.preview_undo(sources, change_id)
        self.change, self.count, self.expired = preview.change, preview.count, preview.expired
        self.refusal, self.doubtful, self.long_lock = preview.refusal, preview.doubtful, preview.long_lock
        self.outcome = Outcome()

    def apply(
        self,
        *,
        renew: bool = False,
        same_database: bool = False,
        may_lock: bool = False,
        only: Sequence[tuple[Labels, str] | str] | None = None,
        other: OtherSource | None = None,
    ) -> Outcome:
        """Nothing newer is overwritten. `renew` starts expired TTLs afresh, and `same_database` overrules `doubtful`.

        Unless `may_lock`, it gives a `long_lock` up if another connection has the database open. `only` names the
        items, by namespace and key, or the threads to bring back; a later undo can bring the rest. `other`
        opens the other Store of a move, where the address that was recorded doesn't.
        """
        given = [only] if isinstance(only, str) else only or ()
        names = frozenset((None, it) if isinstance(it, str) else (as_namespace(it[0]), it[1]) for it in given)
        choice = cleanup.UndoChoice(only is None, names)
        options = renew, same_database, may_lock, choice, as_connection(other)
        self.outcome = history.undo(self._sources, self.change.id, *options)
        return self.outcome


def purge(
    sources: Sources,
    namespace: Labels | None,
    *,
    expired: bool,
    older_than: Age | None,
    everything: bool,
    keys: Sequence[str],
    rules: Sequence[str],
    saved_rules: bool,
    orphans: bool,
) -> DeletionPlan:
    labels = () if namespace is None else as_namespace(namespace)
    if namespace is not None and not labels:
        # An unset variable must not widen a deletion to the whole Store.
        raise BadInputError("The namespace is empty; name one, or leave it out to cover the whole Store.")
    if sum(map(bool, (expired, older_than is not None, everything, keys, rules or saved_rules, orphans))) != 1:
        raise BadInputError("Choose what to delete with one of expired, older_than, everything, keys, rules, orphans.")
    if (everything or keys) and not labels:
        raise BadInputError("everything and keys need a namespace; add one.")
    selection: Selection = cleanup.Expired(labels)
    if older_than is not None:
        selection = cleanup.NotUpdated(_checked_age(older_than), labels)
    elif everything:
        selection = cleanup.WholeNamespace(labels)
    elif keys:
        selection = cleanup.ChosenItems(tuple(StoreAddress(labels, key) for key in as_tuple(keys)))
    elif orphans:
        selection = cleanup.OrphanedVectors(labels)
    elif rules or saved_rules:
        if labels:
            raise BadInputError("A rule names its own namespaces; leave the namespace out.")
        selection = cleanup.ByRules(
            (*map(parse_rule, as_tuple(rules)), *(overview.saved_rules(sources) if saved_rules else ()))
        )
        if not selection.rules:
            raise BadInputError("No rules are saved for this Store; save one with `rules --add`.")
    return DeletionPlan(sources, selection)


def change_ttls(sources: Sources, namespace: Labels, ttl: Age | None, where: str) -> TtlPlan:
    pattern = parse_pattern(namespace) if isinstance(namespace, str) else as_namespace(namespace)
    if not pattern:
        # An unset variable must not widen a change to the whole Store.
        raise BadInputError("The namespace is empty; name one, or give * to cover the whole Store.")
    new: Ttl = "clear" if ttl is None or ttl == "none" else _checked_age(ttl)
    return TtlPlan(sources, cleanup.MatchingItems(parse_filter(where, pattern)), new)


def delete_threads(sources: Sources, thread_ids: Sequence[str], idle: Age | None) -> DeletionPlan:
    if bool(thread_ids) == (idle is not None):
        raise BadInputError("Choose the threads to delete either by their ids or by how long they have been idle.")
    selection = cleanup.ChosenThreads(as_tuple(thread_ids)) if idle is None else cleanup.IdleThreads(_checked_age(idle))
    return DeletionPlan(sources, selection)


def changes(sources: Sources, forget: Sequence[str], keep_days: int | None) -> ChangeHistory:
    """With any sources, only the changes to those."""
    history.forget_changes(sources, as_tuple(forget))
    if keep_days is not None:
        history.keep_undo_files(sources, keep_days)
    found = history.list_changes(sources)
    return replace(found, changes=tuple(it for it in found.changes if it.here or not sources.connection.sources))


def rules(sources: Sources, add: Sequence[str], remove: Sequence[str]) -> list[CleanupRule]:
    saved, going = overview.saved_rules(sources), [*map(parse_rule, as_tuple(remove))]
    for rule in going:
        if rule in sources.connection.cleanup_rules:
            raise BadInputError(f"The rule {rule} belongs to the saved connection; remove it in its settings.")
        if rule not in saved:
            raise BadInputError(f"The rule {rule} is not saved; run `rules` alone to list those that are.")
    if add or remove:
        overview.save_rules(sources, [*(rule for rule in saved if rule not in going), *map(parse_rule, as_tuple(add))])
    return list(overview.saved_rules(sources))


def _checked_age(age: Age) -> timedelta:
    """A negative one would take everything."""
    return parse_age(age if isinstance(age, str) else f"{age.total_seconds():.0f}s")
