"""Where the writes of some threads landed, judged from those threads together."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from inspector.analysis.writes.contents import with_contents
from inspector.analysis.writes.drafts import suffixes
from inspector.analysis.writes.entries import Elsewhere, Entries
from inspector.analysis.writes.matching import Chain, Matcher, time_of
from inspector.analysis.writes.record import Act, Record, user_of
from inspector.analysis.writes.routing import Learned, labels_for, route_between
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.replay import ThreadWrites
from inspector.model.routes import Route, resolve
from inspector.model.writes import Evidence, Reason, Write
from inspector.sources.opened import Sources

_MOST_CANDIDATES = 20
_NOT_IN_STATE = Reason("supports", "Not in the thread's files", "Its task wrote no file there")
_NO_NAMESPACE = Reason("doubt", "The namespace is unknown", "No write of this thread or user shows it")
_ROUTE_CONTRADICTED = Reason("doubt", "The given route is wrong here", "It leads to state, which has no such write")


class Placer:
    """Call `work` to its end, then ask. `thorough`: the records include all threads that used the same paths."""

    def __init__(
        self, sources: Sources, records: Sequence[Record], routes: Sequence[Route], learned: Learned, thorough: bool
    ) -> None:
        self.learned = learned
        self.entries = Entries(sources)
        self.users = {user for record in records if (user := user_of(record.values))}
        self._sources = sources
        self._routes = routes
        self._acts = sorted((act for record in records for act in record.unplaced), key=time_of)
        done = [act for act in self._acts if act.write.outcome == "ok"]
        self._matcher = Matcher(self.entries, done, self.users, thorough)
        self._deleted = {act.path: time_of(act) for act in done if act.write.tool == "delete"}
        self._labels: dict[str | None, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._placed: dict[Act, Write] = {}

    def work(self) -> Iterator[None]:
        """Yields often, so that the caller can report progress."""
        chains = self._matcher.chains
        searched = [chain for chain in chains if self._given_address(chain.acts[0]) is None]
        self.entries.load(key for chain in searched for key in suffixes(chain.path))
        for chain in chains:
            self._match(chain)
            yield
        self._matcher.settle_rivals()
        for chain in chains:
            self._accept(chain)
        unmatched = {act: chain for chain in chains if not chain.match for act in chain.acts}
        for act in self._acts:
            if act not in self._placed:
                self._placed[act] = self._with_doubts(self.route(act), act, unmatched.get(act))
                yield
        for act, write in with_contents(self._placed, self.entries):
            self._placed[act] = write
            yield

    def writes(self, record: Record) -> ThreadWrites:
        writes = tuple(self._placed.get(act, act.write) for act in record.acts)
        return ThreadWrites(record.thread_id, writes, record.branches, record.problems)

    def route(self, act: Act) -> Write:
        """The act as the given routes place it, or else the learned ones."""
        if given := self._given(act):
            reason = Reason("supports", "A given route leads there", str(given))
            return self._along(act, given, "routed", [reason])
        lead = self.learned.lead(act)
        if lead is None or (act.outside_state and lead.route.backend == "state"):
            return act.write
        route = lead.route
        address = self._address(act, route)
        there = address is not None and not isinstance(address, StateAddress) and self.entries.at(address) is not None
        # Without an entry to show for it, a write may as well have taken a longer route that nothing reveals.
        accounted_for = act.write.outcome != "ok" or act.write.tool == "read_file" or self._deleted_since(act)
        if not (there or lead.folder_seen or (accounted_for and (route.prefix != "/" or lead.top_seen))):
            return act.write
        if lead.from_other_thread and not (there or accounted_for):
            route = replace(route, namespace=None)
        return self._along(act, route, "routed", [Reason("supports", "Other writes take this route", _describe(route))])

    def _given(self, act: Act) -> Route | None:
        found = resolve(self._routes, act.path)
        return None if found is None or (act.outside_state and found[0].backend == "state") else found[0]

    def _given_address(self, act: Act) -> Address | None:
        route = self._given(act)
        return self._address(act, route) if route else None

    def _values(self, act: Act) -> Mapping[str, Any]:
        """What fills a route's placeholders: the metadata, or else the one label that the thread's matches show."""
        labels = self._labels.get(act.write.thread_id, {})
        return {name: next(iter(seen)) for name, seen in labels.items() if len(seen) == 1} | dict(act.values)

    def _address(self, act: Act, route: Route) -> Address | None:
        path = route.strip(act.path) or act.path
        if route.backend == "state":
            return StateAddress(act.write.thread_id or "", path)
        if route.backend == "store":
            namespace = route.namespace_for(self._values(act))
            return StoreAddress(namespace, path) if namespace else None
        roots = [os.path.realpath(route.root)] if route.root else [it.root for it in self._sources.workspaces]
        return DiskAddress(roots[0], path) if len(roots) == 1 else None

    def _match(self, chain: Chain) -> None:
        first = chain.acts[0]
        route, address = self._given(first), self._given_address(first)
        if isinstance(address, StateAddress):
            return
        among = None if address is None else list(filter(None, [self.entries.at(address)]))

        def allowed(found: Elsewhere) -> bool:
            if route is None or address is not None:
                return True
            if found.place != route.backend or found.path != route.strip(first.path):
                return False
            return isinstance(found, DiskAddress) or labels_for(route.namespace or (), found.namespace) is not None

        self._matcher.match(chain, among, allowed)

    def _accept(self, chain: Chain) -> None:
        if not (fit := chain.match):
            return
        address, first = fit.entry.address, chain.acts[0]
        route, given = route_between(chain.path, address), self._given(first)
        if given and given.namespace and isinstance(address, StoreAddress):
            for name, label in (labels_for(given.namespace, address.namespace) or {}).items():
                self._labels[first.write.thread_id][name].add(label)
        for act in chain.acts:
            self.learned.add(act, route)
            self._placed[act] = replace(self._along(act, route, "matched", [*fit.reasons]), route=given or route)

    def _along(self, act: Act, route: Route, evidence: Evidence, reasons: list[Reason]) -> Write:
        address = self._address(act, route)
        in_store = route.backend == "store"
        if act.outside_state and evidence != "matched":
            reasons.insert(0, _NOT_IN_STATE)
        if in_store and address is None:
            reasons.append(_NO_NAMESPACE)
        return replace(
            act.write,
            backend=route.backend,
            evidence=evidence,
            route=route,
            address=address,
            namespace=address.namespace if isinstance(address, StoreAddress) else None,
            key=route.strip(act.path) if in_store else None,
            reasons=tuple(reasons),
        )

    def _deleted_since(self, act: Act) -> bool:
        folders = (act.path[: len(act.path) - len(rest)] for rest in ["", *suffixes(act.path)[1:]])
        return any(folder in self._deleted and self._deleted[folder] >= time_of(act) for folder in folders)

    def _with_doubts(self, write: Write, act: Act, chain: Chain | None) -> Write:
        reasons = list(write.reasons)
        if resolve(self._routes, act.path) and not self._given(act):
            reasons.append(_ROUTE_CONTRADICTED)
        if write.address or write.outcome != "ok":
            return replace(write, reasons=tuple(reasons))
        found = [*(fit.entry.address for fit in chain.fits), *chain.doubtful] if chain else []
        if write.backend is None and act.outside_state:
            reasons.insert(0, _NOT_IN_STATE)
        if found:
            title = "One place fits, but not beyond doubt" if len(found) == 1 else f"{len(found)} places fit"
            reasons.append(Reason("doubt", title, "None is claimed; a route would decide"))
        elif write.backend is None:
            reasons.append(Reason("doubt", "Nothing that is open fits", self._advice()))
        return replace(write, reasons=tuple(reasons), candidates=tuple(found[:_MOST_CANDIDATES]))

    def _advice(self) -> str:
        closed = ["Store"] * (self._sources.store is None) + ["workspace"] * (not self._sources.workspaces)
        return f"Open the {' or '.join(closed)}, or give a route" if closed else "It may be gone; a route would decide"


def learn_from(learned: Learned, record: Record) -> None:
    """Add the routes that a thread's own record shows."""
    for act in record.acts:
        if act.write.route:
            learned.add(act, act.write.route)


def _describe(route: Route) -> str:
    return f"Learned: {route.prefix} leads to {route.backend}"
