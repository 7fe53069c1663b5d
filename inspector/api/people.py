"""The People page. `survey_people` is the long work, and the others answer from as much of it as is done."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from inspector.analysis import people
from inspector.analysis.memories.rows import item_row
from inspector.analysis.owners.inference import users_in
from inspector.analysis.storage import measure
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.api.doctor import diagnose
from inspector.api.thread_list import titled_threads
from inspector.api.users import ownership
from inspector.model.findings import Finding
from inspector.model.item_filter import ItemFilter, ItemOrder
from inspector.model.ownership import Ownership, User
from inspector.model.people import MemoryKind, PeoplePage, PeopleSort, Person, PersonProfile
from inspector.model.store import ItemQuery, Namespace, NamespaceCount, is_within
from inspector.model.thread_list import Thread
from inspector.sources.opened import Sources

_FEW_OF_A_KIND = 4
_MOST_OF_A_KIND = 500
_KINDS_WITH_ITEMS = 20
_MOST_ROWS = 200
_SORT_KEYS: dict[PeopleSort, Callable[[Person], Any]] = {
    "active": lambda it: -it.active_at.timestamp() if it.active_at else 0,
    "id": lambda it: 0,
    "memories": lambda it: -it.memories,
    "size": lambda it: -(it.size or 0),
    "findings": lambda it: (it.gravest != "error", it.gravest != "warning", -(it.findings or 0)),
}


@dataclass
class _Survey:
    """Each part stays until a later survey has its successor. One that is None has never been read."""

    users: Mapping[str, User] | None = None
    owners: Ownership = field(default_factory=Ownership)
    threads: Mapping[str, Thread] = field(default_factory=dict)
    counts: Mapping[Namespace, NamespaceCount] = field(default_factory=dict)
    holdings: Mapping[Namespace, people.Holding] | None = None
    thread_sizes: Mapping[str, int] | None = None
    findings: Mapping[str, Sequence[Finding]] | None = None

    def person(self, user: User) -> Person:
        held = [it for name in user.namespaces if (it := (self.holdings or {}).get(name))]
        threads = [self.threads[name] for name in user.threads if name in self.threads]
        sizes, findings = self.thread_sizes, (self.findings or {}).get(user.user, ())
        return Person(
            user.user,
            user.inferred,
            len(user.threads),
            user.items,
            people.latest([*(it.updated_at for it in threads), *(it.updated_at for it in held)]),
            None if self.holdings is None else sum(it.size for it in held),
            None if sizes is None else sum(sizes.get(name, 0) for name in user.threads),
            None if self.findings is None else len(findings),
            findings[0].severity if findings else None,
        )


def _new_survey(_: Sources) -> _Survey:
    return _Survey()


def survey_people(sources: Sources) -> Iterator[None]:
    """Yields when the users are known, again with their sizes, and again with their findings."""
    survey = sources.keep(_new_survey)
    _find_users(sources, survey)
    yield
    survey.holdings = people.holdings(sources.store) if sources.store else {}
    sizes = measure(sources, "state") if sources.checkpoints else {}
    survey.thread_sizes = {name: kinds.total() for (name,), kinds in sizes.items()}
    yield
    survey.findings = people.findings_by_user(survey.owners, diagnose(sources).findings, survey.counts.values())
    yield


def people_page(sources: Sources, text: str, sort: PeopleSort, limit: int) -> PeoplePage:
    """The users whose id holds the text. One whose id it is comes first."""
    survey, users = _surveyed(sources)
    rows = [survey.person(user) for user in users.values() if text.casefold() in user.user.casefold()]
    rows.sort(key=lambda it: (it.user != text, _SORT_KEYS[sort](it)))
    threads = len(survey.threads) - sum(len(user.threads) for user in users.values())
    items = sum(count.items for count in survey.counts.values()) - sum(user.items for user in users.values())
    return PeoplePage(tuple(rows[:limit]), len(rows), max(threads, 0), max(items, 0))


def person_profile(
    sources: Sources, user_id: str, unfolded: Collection[Namespace] = (), reveal: bool = False
) -> PersonProfile | None:
    """None if there is no such user. Of each kind of memory it has a few, and of those `unfolded` many."""
    survey, users = _surveyed(sources)
    if (user := users.get(user_id)) is None:
        return None
    kinds = people.memory_kinds(survey.owners, (survey.counts[it] for it in user.namespaces))

    def with_newest(number: int, kind: MemoryKind) -> MemoryKind:
        limit = _MOST_OF_A_KIND if kind.namespace in unfolded else _FEW_OF_A_KIND if number < _KINDS_WITH_ITEMS else 0
        store = sources.need_store()
        if not limit:
            return kind
        if any(it is not kind and is_within(it.namespace, kind.namespace) for it in kinds):
            items = list(store.items(ItemQuery(kind.namespace, exact=True), 0, limit))
        else:
            items = store.item_page(ItemFilter(kind.namespace), ItemOrder("updated", descending=True), 0, limit)
        own = (it for it in items if survey.owners.user_of_namespace(it.namespace) in (user_id, None))
        return kind._replace(newest=tuple(item_row(item, reveal=reveal) for item in own))

    threads = [survey.threads[name] for name in user.threads[:_MOST_ROWS] if name in survey.threads]
    return PersonProfile(
        survey.person(user),
        tuple(with_newest(number, kind) for number, kind in enumerate(kinds[:_MOST_ROWS])),
        people.user_pattern(survey.owners, user_id, survey.counts),
        tuple(titled_threads(sources, threads)),
        tuple((survey.findings or {}).get(user_id, ())[:_MOST_ROWS]),
        tuple(people.shared_places(survey.owners, user_id)[:_MOST_ROWS]),
    )


def _surveyed(sources: Sources) -> tuple[_Survey, Mapping[str, User]]:
    survey = sources.keep(_new_survey)
    return survey, _find_users(sources, survey) if survey.users is None else survey.users


def _find_users(sources: Sources, survey: _Survey) -> Mapping[str, User]:
    owners = ownership(sources)
    threads = {it.thread_id: it for it in sources.keep(ThreadIndex).threads()} if sources.checkpoints else {}
    counts = {it.namespace: it for it in sources.store.namespaces()} if sources.store else {}
    users = {user.user: user for user in users_in(owners, counts.values())}
    # Other requests take turns with the reading above, and must never see half of an answer.
    survey.users, survey.owners, survey.threads, survey.counts = users, owners, threads, counts
    return users
