"""Routes learned from the writes whose landing is known, and what follows from them for the others."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from inspector.analysis.writes.paths import folders_of
from inspector.analysis.writes.thread_summary import Operation, ThreadSummary
from inspector.model.address import Address, DiskAddress, StoreAddress
from inspector.model.replay import LearnedRoute
from inspector.model.routes import PLACEHOLDER, Route
from inspector.model.store import Namespace

_NAMED_VALUES = ("user_id", "thread_id", "assistant_id")
_BOOKKEEPING = ("step", "source", "user_id")  # The user is the same wherever labels are compared.
_EXAMPLES = 5


@dataclass(frozen=True, slots=True)
class RouteGuess:
    """Where the learned routes point. `folder_seen`: a placed write in the same folder rules out a longer prefix.

    `borrowed`: the namespace comes from another thread, or from another run whose user isn't known.
    """

    route: Route
    folder_seen: bool
    top_seen: bool
    borrowed: bool


def route_between(path: str, address: Address) -> Route:
    """The route that makes the address of the path. Its prefix has no last slash only if it cut the path."""
    prefix = path.removesuffix(address.path[1:])
    if isinstance(address, StoreAddress):
        return Route(prefix, "store", namespace=address.namespace)
    return Route(prefix, address.place, root=address.root if isinstance(address, DiskAddress) else None)


def labels_for(pattern: Namespace, namespace: Namespace) -> dict[str, str] | None:
    """The values that fill a route's placeholders to give this namespace, or None if none do."""
    if len(pattern) != len(namespace):
        return None
    values = {}
    for wanted, label in zip(pattern, namespace, strict=True):
        head, name, tail = [*PLACEHOLDER.split(wanted, maxsplit=1), "", ""][:3]
        if not name and wanted != label:
            return None
        if name and not PLACEHOLDER.search(tail):
            if not (label.startswith(head) and label.endswith(tail) and len(label) > len(head + tail)):
                return None
            values[name] = label[len(head) : len(label) - len(tail)]
    return values


class RouteLearner:
    """Collects the route of each placed write, to guess those of the others and to fill the route table."""

    def __init__(self) -> None:
        self._routes: dict[str, dict[Route, list[Operation]]] = defaultdict(lambda: defaultdict(list))  # by prefix
        # The rest are by thread too, and under None for all threads together.
        self._places: dict[tuple[str | None, str], set[Route]] = defaultdict(set)
        self._folders: dict[tuple[str | None, str], set[str]] = defaultdict(set)
        self._tops: set[tuple[str, str]] = set()
        self._namespaces: dict[tuple[object, str | None, str], dict[Namespace, Operation]] = defaultdict(
            dict
        )  # by run too

    def learn_from(self, summary: ThreadSummary) -> None:
        """Add the routes that a thread's own log shows."""
        for op in summary.operations:
            if op.write.route and not op.write.cut_by_route:
                self.add(op, op.write.route)

    def add(self, op: Operation, route: Route) -> None:
        thread_id, prefix = op.write.thread_id, route.prefix
        self._routes[prefix][route].append(op)
        self._tops.add((_top(op.path), prefix))
        place = replace(route, namespace=None) if route.namespace else route
        for scope in (thread_id, None):
            self._places[scope, prefix].add(place)
            self._folders[scope, op.path if op.path + "/" == prefix else _folder(op.path)].add(prefix)
        for home in _scopes(op) if route.namespace else ():
            self._namespaces[home, op.user, prefix].setdefault(route.namespace or (), op)

    def guess(self, op: Operation) -> RouteGuess | None:
        """The thread's own writes in the same folder come first, since one database may serve several agents."""
        is_mount = (None, op.path + "/") in self._places
        thread_id, folder = op.write.thread_id, op.path if is_mount else _folder(op.path)
        own = self._folders.get((thread_id, folder), ())
        prefixes = own or [it for it in folders_of(op.path + "/") if (None, it) in self._places]
        if not prefixes:
            return None
        prefix = max(prefixes, key=len)
        places = self._places.get((thread_id, prefix)) or self._places[None, prefix]
        seen = self._folders.get((None, folder), set())
        if len(places) > 1 or (not own and len(seen) > 1):
            return None
        (route,) = places
        home = next((it for it in _scopes(op) if (it, op.user, prefix) in self._namespaces), None)
        namespaces = self._namespaces.get((home, op.user, prefix))
        if route.backend == "store" and namespaces and len(namespaces) == 1:
            ((namespace, witness),) = namespaces.items()
            if _carries_over(namespace, witness, op):
                route = replace(route, namespace=namespace)
        far = home is None or (op.user is None and home != op.run)
        return RouteGuess(route, prefix in seen, (_top(op.path), prefix) in self._tops, far)

    def table(self, given: Sequence[Route]) -> Iterator[LearnedRoute]:
        given_by_folder = {route.prefix.rstrip("/"): route for route in given}
        for prefix, routes in sorted(self._routes.items()):
            places: dict[Route, list[tuple[Route, Operation]]] = defaultdict(list)
            for route, ops in routes.items():
                places[replace(route, namespace=None)] += ((route, op) for op in ops)
            chosen = given_by_folder.pop(prefix.rstrip("/"), None)
            if chosen and all(place.backend != chosen.backend for place in places):
                yield LearnedRoute(chosen, given=True, contested=True)
            for place, seen in sorted(places.items(), key=lambda pair: -len(pair[1])):
                is_given = chosen is not None and chosen.backend == place.backend
                yield LearnedRoute(
                    chosen if chosen and is_given else replace(place, namespace=_pattern(seen)),
                    is_given,
                    len(seen),
                    len({op.write.thread_id for _, op in seen}),
                    tuple(sorted({route.namespace for route, _ in seen if route.namespace})[:_EXAMPLES]),
                    contested=len(places) > 1 or (chosen is not None and not is_given),
                )
        yield from (LearnedRoute(route, given=True) for route in given_by_folder.values())


def _scopes(op: Operation) -> list[object]:
    """Where a namespace carries over, nearest first: the run, the thread, and (as None) all threads of its user."""
    return [op.run, op.write.thread_id, *([None] if op.user else [])]


def _carries_over(namespace: Namespace, witness: Operation, op: Operation) -> bool:
    """Not if a label was made from a value that differs between the two, such as the thread's id."""
    differing = (str(it) for key, it in witness.values.items() if key not in _BOOKKEEPING and op.values.get(key) != it)
    patterns = [rf"(?<![^\W_]){re.escape(value)}(?![^\W_])" for value in differing if value]
    return not any(re.search(pattern, label) for pattern in patterns for label in namespace)


def _pattern(seen: Iterable[tuple[Route, Operation]]) -> Namespace | None:
    """One namespace for all these writes, with a placeholder where a label follows the thread or its user."""
    pairs = [(route.namespace, op) for route, op in seen if route.namespace]
    if len({len(namespace) for namespace, _ in pairs}) != 1:
        return None
    pattern = []
    for position, first in enumerate(pairs[0][0]):
        # A user in doubt chose none of these namespaces, so one that holds that very user confirms them.
        labels = [(namespace[position], {"user_id": op.withheld_user, **op.values}) for namespace, op in pairs]
        name = next((key for key in _NAMED_VALUES if all(str(it.get(key)) == label for label, it in labels)), None)
        varies = any(label != first for label, _ in labels)
        # A run's context isn't saved, so a label that varies and is in no metadata is taken for the user.
        pattern.append(f"{{{name or 'user_id'}}}" if name or varies else first)
    return tuple(pattern) if pattern.count("{user_id}") <= 1 else None


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _top(path: str) -> str:
    return "/".join(_folder(path).split("/")[:2])
