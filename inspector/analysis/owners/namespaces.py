"""Which label of a namespace is the user's id."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from inspector.analysis.owners import vocabulary
from inspector.analysis.writes.thread_facts import ThreadFacts, label_digest
from inspector.model.cleanup_rule import ANY_LABEL
from inspector.model.ownership import NamespaceBasis, NamespaceOwner
from inspector.model.progress import track
from inspector.model.routes import PLACEHOLDER, Route
from inspector.model.store import Namespace
from inspector.model.user_pattern import USER_LABEL, UserPattern
from inspector.model.users import USER_KEYS, names_in


class Visit(NamedTuple):
    """A thread wrote to a namespace, or loaded memory from it.

    `means` is the tool, node or path by which it did, and `chosen` has the labels that the call's arguments held.
    """

    thread_id: str
    namespace: Namespace
    means: str
    chosen: frozenset[str] = frozenset()


def by_patterns(
    namespaces: Iterable[Namespace], patterns: Sequence[UserPattern], basis: NamespaceBasis
) -> dict[Namespace, NamespaceOwner]:
    """The first pattern that fits decides."""
    return {
        namespace: NamespaceOwner(user, pattern.position, basis)
        for pattern in reversed(patterns)
        for namespace in namespaces
        if (user := pattern.user_in(namespace))
    }


def infer_namespace_owners(
    namespaces: Collection[Namespace],
    routes: Sequence[Route],
    facts: Mapping[str, ThreadFacts],
    visits: Sequence[Visit],
) -> dict[Namespace, NamespaceOwner]:
    """Each rule takes the namespaces that the ones before it left."""
    named = _named_users(facts)
    owners = _routed_or_announced(namespaces, routes, named)

    def left() -> list[Namespace]:
        return [namespace for namespace in namespaces if namespace not in owners]

    def visitors() -> list[tuple[Visit, Set[str]]]:
        """Each visit with the users that its thread is known for so far."""
        users: dict[str, set[str]] = defaultdict(set)
        for visit in visits:
            users[visit.thread_id].update([owner.user] if (owner := owners.get(visit.namespace)) else [])
        return [(visit, set(facts[visit.thread_id].users) or users[visit.thread_id]) for visit in visits]

    owners |= _with_known_ids(left(), named, visitors(), owners, "known id")
    are_found = any(visit.namespace in owners for visit in visits) if visits else bool(owners)
    if not are_found and not any(thread.users for thread in facts.values()):
        owners |= _after_people(left(), facts, visits)
        if not any(visit.namespace in owners for visit in visits):
            owners |= _varying(facts, visits)
        owners |= _with_known_ids(left(), set(), visitors(), owners, "varies")
    owners |= _alike(left(), owners, facts, visitors())
    return _without_prefixes(owners, named, facts, visits)


def plain_owners(
    namespaces: Collection[Namespace], routes: Sequence[Route], facts: Mapping[str, ThreadFacts]
) -> dict[Namespace, NamespaceOwner] | None:
    """What `infer_namespace_owners` gives whatever the visits are, or None if they may matter."""
    named = _named_users(facts)
    owners = _routed_or_announced(namespaces, routes, named)
    known = named | {owner.user for owner in owners.values()}
    has_known_id = any(not known.isdisjoint(namespace) for namespace in namespaces if namespace not in owners)
    may_have_prefix = any(not named.isdisjoint(names_in((it.user,)) - {it.user}) for it in owners.values())
    return owners if any(it.users for it in facts.values()) and not (has_known_id or may_have_prefix) else None


def _named_users(facts: Mapping[str, ThreadFacts]) -> set[str]:
    return {user for thread in facts.values() for user in (*thread.users, *thread.stale_users)}


def _routed_or_announced(
    namespaces: Collection[Namespace], routes: Sequence[Route], named: Set[str]
) -> dict[Namespace, NamespaceOwner]:
    routed = by_patterns(namespaces, list(_route_patterns(routes)), "route")
    owners = {name: it for name, it in routed.items() if it.user in named or vocabulary.could_be_user(it.user)}
    return owners | _announced([namespace for namespace in namespaces if namespace not in owners], named)


def patterns_of(owners: Mapping[Namespace, NamespaceOwner]) -> tuple[UserPattern, ...]:
    """The shapes of these namespaces down to the user's label, the commonest first."""
    starts: dict[tuple[int, Namespace, str], list[Namespace]] = defaultdict(list)
    for namespace, owner in owners.items():
        at = owner.position
        word = tuple(it for it in namespace[:at][-1:] if not vocabulary.could_be_user(it))
        starts[at, word, namespace[at].replace(owner.user, USER_LABEL, 1)].append(namespace[:at])
    return tuple(
        UserPattern((*(labels[0] if len(set(labels)) == 1 else ANY_LABEL for labels in zip(*found, strict=True)), last))
        for (_, _, last), found in sorted(starts.items(), key=lambda pair: (-len(pair[1]), pair[0]))
    )


def _route_patterns(routes: Sequence[Route]) -> Iterator[UserPattern]:
    def label_of(label: str) -> str:
        names = PLACEHOLDER.findall(label)
        is_user = len(names) == 1 and names[0] in USER_KEYS
        return PLACEHOLDER.sub(USER_LABEL, label) if is_user else ANY_LABEL if names else label

    for route in routes:
        labels = tuple(map(label_of, route.namespace or ()))
        if sum(USER_LABEL in label for label in labels) == 1:
            yield UserPattern(labels)


def _announced(namespaces: Iterable[Namespace], named: Set[str]) -> dict[Namespace, NamespaceOwner]:
    """The label after one like `users`, or else the only one like `user-42`."""
    owners = {}
    for namespace in track(namespaces):
        after = next((at for at, label in enumerate(namespace[:-1], 1) if vocabulary.announces_user(label)), None)
        if after is None:
            places = [at for at in _open_places(namespace) if vocabulary.is_user_id(namespace[at])]
        else:
            places = [after] if namespace[after] in named or vocabulary.could_be_user(namespace[after]) else []
        if len(places) == 1:
            owners[namespace] = NamespaceOwner(namespace[places[0]], places[0], "label")
    return owners


def _open_places(namespace: Namespace) -> list[int]:
    """The positions that aren't a tenant's, a project's or the like."""
    return [at for at in range(len(namespace)) if not (at and vocabulary.announces_group(namespace[at - 1]))]


def _with_known_ids(
    namespaces: Iterable[Namespace],
    named: Set[str],
    visitors: Sequence[tuple[Visit, Set[str]]],
    owners: Mapping[Namespace, NamespaceOwner],
    basis: NamespaceBasis,
) -> dict[Namespace, NamespaceOwner]:
    """The one label that is a user's id, unless users' threads mostly find another's id in that place.

    A number or a common word counts only where they mostly find their own.
    """
    known = {*named, *(owner.user for owner in owners.values())}
    own_less_others: Counter[Namespace] = Counter()
    for namespace, user in {(visit.namespace, user) for visit, users in visitors for user in users}:
        for at, label in enumerate(namespace):
            own_less_others[_shape(namespace, at)] += 1 if label == user else -1

    def is_plain(namespace: Namespace, at: int) -> bool:
        return (
            at in _open_places(namespace) and not namespace[at].isdecimal() and vocabulary.could_be_user(namespace[at])
        )

    found = {}
    for namespace in track(namespaces):
        votes = {at: own_less_others[_shape(namespace, at)] for at, label in enumerate(namespace) if label in known}
        places = [at for at in votes if votes[at] > 0] or [
            at for at in votes if not votes[at] and is_plain(namespace, at)
        ]
        if len({namespace[at] for at in places}) == 1:
            found[namespace] = NamespaceOwner(namespace[places[0]], places[0], basis)
    return found


def _after_people(
    namespaces: Iterable[Namespace], facts: Mapping[str, ThreadFacts], visits: Sequence[Visit]
) -> dict[Namespace, NamespaceOwner]:
    """The label after one like `customers`, unless calls choose it: those are people whom the agent is told about."""

    def places(namespace: Namespace) -> list[int]:
        return [at for at, label in enumerate(namespace[:-1], 1) if vocabulary.announces_person(label)]

    talked_of = {it.namespace[at - 1] for it in visits for at in places(it.namespace) if it.namespace[at] in it.chosen}
    owners = {}
    for namespace in namespaces:
        found = [at for at in places(namespace) if namespace[at - 1] not in talked_of]
        if found and vocabulary.could_be_user(label := namespace[found[-1]]) and label not in facts:
            owners[namespace] = NamespaceOwner(label, found[-1], "label")
    return owners


def _varying(facts: Mapping[str, ThreadFacts], visits: Sequence[Visit]) -> dict[Namespace, NamespaceOwner]:
    """The label that one tool, node or path varies from thread to thread, though nothing recorded chose it.

    It comes from the run's context then. Of two such labels the first is taken for a tenant.
    """
    by_means: dict[tuple[str, int], list[Visit]] = defaultdict(list)
    for visit in visits:
        by_means[visit.means, len(visit.namespace)].append(visit)
    found: list[tuple[int, list[Visit]]] = []
    for (_, length), alike in by_means.items():
        places = [at for at in range(length) if _follows_context(at, alike, facts)]
        found += [(at, alike) for at in places[-1:]]
    # What varies above another means' user is that user's tenant.
    above = {visit.namespace[:end] for at, alike in found for visit in alike for end in range(1, at + 1)}
    found = [(at, alike) for at, alike in found if not any(it.namespace[: at + 1] in above for it in alike)]
    found = [place for place in found if not any(_groups(place, other) for other in found)]
    # A label that no second thread comes back to may as well be a session's.
    threads: dict[str, set[str]] = defaultdict(set)
    for at, alike in found:
        for visit in alike:
            threads[visit.namespace[at]].add(visit.thread_id)
    return {
        visit.namespace: NamespaceOwner(visit.namespace[at], at, "varies")
        for at, alike in found
        if any(len(threads[it.namespace[at]]) > 1 for it in alike)
        for visit in alike
        if vocabulary.could_be_user(visit.namespace[at])
    }


def _groups(place: tuple[int, list[Visit]], other: tuple[int, list[Visit]]) -> bool:
    """Whether threads with one label in the first place have several in the other, and never the other way round."""
    first, second = ({visit.thread_id: visit.namespace[at] for visit in visits} for at, visits in (place, other))
    pairs = {(first[thread_id], second[thread_id]) for thread_id in first.keys() & second.keys()}
    return len({group for group, _ in pairs}) < len({member for _, member in pairs}) == len(pairs)


def _follows_context(at: int, visits: Sequence[Visit], facts: Mapping[str, ThreadFacts]) -> bool:
    labels: dict[str, set[str]] = defaultdict(set)
    for visit in visits:
        if _is_accounted_for(visit, at, facts) or at not in _open_places(visit.namespace):
            return False
        if vocabulary.could_be_user(visit.namespace[at]):
            labels[visit.thread_id].add(visit.namespace[at])
    steady = [label for seen in labels.values() if len(seen) == 1 for label in seen]
    return len(set(steady)) > 1 and len(steady) > 3 * (len(labels) - len(steady))


def _is_accounted_for(visit: Visit, at: int, facts: Mapping[str, ThreadFacts]) -> bool:
    """Whether the label is an argument of the call, the thread's id, or another value of its metadata."""
    label = visit.namespace[at]
    is_thread = f"-{label}".endswith(tuple(mark + visit.thread_id for mark in "-_:"))
    return label in visit.chosen or is_thread or label_digest(label) in facts[visit.thread_id].labels


def _alike(
    namespaces: Sequence[Namespace],
    owners: Mapping[Namespace, NamespaceOwner],
    facts: Mapping[str, ThreadFacts],
    visitors: Sequence[tuple[Visit, Set[str]]],
) -> dict[Namespace, NamespaceOwner]:
    """Other ids in a place that holds users: those that look like theirs, or that the same means led a thread to."""
    if not namespaces:
        return {}
    unannounced = {name: it for name, it in owners.items() if it.basis in ("known id", "varies")}
    looks = {(_shape(name, it.position), vocabulary.id_shape(it.user)): it.basis for name, it in unannounced.items()}
    ways = {
        (visit.means, len(visit.namespace), it.position): it.basis
        for visit, _ in visitors
        if (it := unannounced.get(visit.namespace))
    }
    ids: dict[Namespace, NamespaceOwner] = {}
    for visit, users in visitors:
        for at, label in enumerate(visit.namespace):
            basis = ways.get((visit.means, len(visit.namespace), at))
            is_free = not (users or _is_accounted_for(visit, at, facts))
            if basis and is_free and vocabulary.could_be_user(label):
                ids[visit.namespace[: at + 1]] = NamespaceOwner(label, at, basis)
    found = {}
    for namespace in namespaces:
        for at, label in enumerate(namespace):
            shape = vocabulary.id_shape(label)
            if shape and label not in facts and (basis := looks.get((_shape(namespace, at), shape))):
                ids.setdefault(namespace[: at + 1], NamespaceOwner(label, at, basis))
    for namespace in namespaces:
        fitting = [ids[namespace[:end]] for end in range(1, len(namespace) + 1) if namespace[:end] in ids]
        if len(fitting) == 1:
            found[namespace] = fitting[0]
    return found


def _without_prefixes(
    owners: dict[Namespace, NamespaceOwner], named: Set[str], facts: Mapping[str, ThreadFacts], visits: Sequence[Visit]
) -> dict[Namespace, NamespaceOwner]:
    """`user-42` is the user `42` if threads of such users are seen to go to such labels."""
    prefixes = {
        owner.user.removesuffix(user)
        for visit in visits
        if (owner := owners.get(visit.namespace))
        for user in facts[visit.thread_id].users
        if user != owner.user and user in names_in((owner.user,))
    }
    for namespace, owner in owners.items() if prefixes else ():
        prefix = next((it for it in sorted(prefixes) if owner.user.startswith(it)), None)
        if prefix and owner.user not in named:
            owners[namespace] = NamespaceOwner(owner.user.removeprefix(prefix), owner.position, owner.basis)
    return owners


def _shape(namespace: Namespace, at: int) -> Namespace:
    return (*namespace[:at], ANY_LABEL, *namespace[at + 1 :])
