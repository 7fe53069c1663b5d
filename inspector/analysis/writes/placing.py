"""Where the writes of some threads landed, judged from those threads together."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from inspector.analysis.writes.contents import with_contents
from inspector.analysis.writes.entries import Elsewhere, Entries
from inspector.analysis.writes.matching import Chain, EntryMatcher, time_of
from inspector.analysis.writes.paths import cut_keys, folders_of, suffixes
from inspector.analysis.writes.routing import Learned, labels_for, route_between
from inspector.analysis.writes.thread_record import Act, ThreadRecord
from inspector.analysis.writes.users import user_of
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.language import tr
from inspector.model.replay import ThreadWrites
from inspector.model.routes import PLACEHOLDER, Route, resolve
from inspector.model.store import Namespace
from inspector.model.writes import Evidence, Reason, Write
from inspector.sources.opened import Sources

_MOST_CANDIDATES = 20
_MOST_CUT_PATHS = 50


class Placer:
    """Call `work` to its end, then ask. `thorough`: the records include all threads that used the same paths."""

    def __init__(
        self,
        sources: Sources,
        records: Sequence[ThreadRecord],
        routes: Sequence[Route],
        learned: Learned,
        thorough: bool,
        within: Namespace | None = None,
    ) -> None:
        self.learned = learned
        self.entries = Entries(sources, within)
        self.users = {user for record in records if (user := user_of(record.values))}
        self._sources = sources
        self._routes = routes
        self._thorough = thorough
        self._acts = sorted((act for record in records for act in record.unplaced), key=time_of)
        done = [act for act in self._acts if act.write.outcome == "ok"]
        self._matcher = EntryMatcher(self.entries, done, self.users, thorough)
        self._folders = {folder for act in done for folder in folders_of(act.path)}
        self._deleted = {act.path: time_of(act) for act in done if act.write.tool == "delete"}
        self._labels: dict[object, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))  # by run and by thread
        self._belied: set[tuple[str, str]] = set()  # metadata that a match has shown to be wrong
        self._placed: dict[Act, Write] = {}

    def work(self) -> Iterator[None]:
        """Yields often, so that the caller can report progress."""
        chains = self._matcher.chains
        searched = [chain for chain in chains if self._given_address(chain.acts[0]) is None]
        yield from self.entries.load(key for chain in searched for key in chain.keys)
        for chain in chains:
            self._match(chain)
            yield
        yield from self._match_blobs([chain for chain in chains if chain.acts[0].root_unknown and not chain.fits])
        yield from self._match_cut_keys(chains)
        doubted = [chain for chain in chains if self._thorough and chain.is_routed and self._may_belie_metadata(chain)]
        yield from self.entries.load(key for chain in doubted for key in suffixes(chain.path))
        for chain in doubted:
            self._matcher.overrule(chain, partial(self._allowed, chain.acts[0]))
            yield
        self._matcher.settle_rivals()
        for chain in chains:
            self._accept(chain)
            yield
        self._accept_thread_files(chains)
        unmatched = {act: chain for chain in chains if not chain.match for act in chain.acts}
        for act in self._acts:
            if act not in self._placed:
                write = self._with_doubts(self.route(act), act, unmatched.get(act))
                confirmed = act.if_in_state if act.if_in_state and act.if_in_state.address == write.address else None
                self._placed[act] = confirmed or write
                yield
        elsewhere = {act: write for act, write in self._placed.items() if write is not act.if_in_state}
        for act, write in with_contents(elsewhere, self.entries):
            self._placed[act] = write
            yield

    def writes(self, record: ThreadRecord) -> ThreadWrites:
        writes = tuple(self._placed.get(act, act.write) for act in record.acts)
        return ThreadWrites(record.thread_id, writes, record.branches, record.problems)

    def route(self, act: Act) -> Write:
        """The act as the given routes place it, or else the learned ones."""
        if act.root_unknown:
            return act.write
        if given := self._given(act):
            reason = Reason("supports", tr("A given route leads there"), str(given))
            return self._along(act, given, "routed", [reason])
        # A deleted folder goes the way of the files in it, since a route may begin there.
        is_folder = act.write.tool == "delete" and act.path + "/" in self._folders
        lead = self.learned.lead(replace(act, path=act.path + "/") if is_folder else act)
        if lead is None or (act.outside_state and lead.route.backend == "state"):
            return act.write
        route = lead.route
        address = self._address(act, route)
        if isinstance(address, StateAddress):
            there = act.if_in_state is not None and act.if_in_state.address == address
        else:
            there = address is not None and self.entries.at(address) is not None
        # Without an entry to show for it, a write may as well have taken a longer route that nothing reveals.
        accounted_for = act.write.outcome != "ok" or act.write.tool == "read_file" or self._deleted_since(act)
        if not (there or lead.folder_seen or (accounted_for and (route.prefix != "/" or lead.top_seen))):
            return act.write
        if lead.from_afar and not (there or accounted_for):
            route = replace(route, namespace=None)
        detail = tr("Learned: {0} leads to {1}").format(route.prefix, route.backend)
        return self._along(act, route, "routed", [Reason("supports", tr("Other writes take this route"), detail)])

    def _given(self, act: Act) -> Route | None:
        found = None if act.root_unknown else resolve(self._routes, act.path)
        return None if found is None or (act.outside_state and found[0].backend == "state") else found[0]

    def _given_address(self, act: Act) -> Address | None:
        route = self._given(act)
        return self._address(act, route) if route else None

    def _values(self, act: Act) -> Mapping[str, Any]:
        """What fills a route's placeholders: the metadata, or else the one label of the run's or thread's matches."""
        labels = self._labels.get(act.write.thread_id, {}) | self._labels.get(act.run, {})
        shown = {name: next(iter(seen)) for name, seen in labels.items() if len(seen) == 1}
        return shown | {name: value for name, value in act.values.items() if (name, str(value)) not in self._belied}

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
        address = self._given_address(first)
        if isinstance(address, StateAddress):
            return
        among = None if address is None else list(filter(None, [self.entries.at(address)]))
        self._matcher.match(chain, among, partial(self._allowed, first))

    def _match_blobs(self, chains: Sequence[Chain]) -> Iterator[None]:
        """Look under each `artifacts_root` that there may be."""
        roots = sorted(self.entries.blob_roots()) if chains else []
        for chain in chains:
            chain.keys += (root + chain.path for root in roots)
        yield from self.entries.load(key for chain in chains for key in chain.keys)
        for chain in chains:
            self._match(chain)
            yield

    def _match_cut_keys(self, chains: Sequence[Chain]) -> Iterator[None]:
        """A second pass over the Store, so only for the newest paths in folders where nothing else was found."""
        found = {folders_of(chain.path)[-1] for chain in chains if chain.fits}
        left = [it for it in chains if self._matcher.is_unexplained(it) and folders_of(it.path)[-1] not in found]
        left = [it for it in left if not isinstance(self._given_address(it.acts[0]), StateAddress)]
        paths = set(list(dict.fromkeys(chain.path for chain in reversed(left)))[:_MOST_CUT_PATHS])
        yield from self.entries.load(key for path in paths for key in cut_keys(path))
        taken = {fit.entry.address for chain in chains for fit in chain.fits}
        for chain in left:
            if chain.path in paths:
                self._matcher.match_cut(chain, taken)
                yield

    def _allowed(self, act: Act, found: Elsewhere) -> bool:
        """Whether the given routes, with any labels for their placeholders, can lead there."""
        route = self._given(act)
        if route is None:
            return True
        if found.place != route.backend or found.path != route.strip(act.path):
            return False
        return isinstance(found, DiskAddress) or labels_for(route.namespace or (), found.namespace) is not None

    def _may_belie_metadata(self, chain: Chain) -> bool:
        """A namespace is usually made from the run's context, which isn't saved, and may name another user."""
        route = self._given(chain.acts[0])
        follows_metadata = route is not None and PLACEHOLDER.search(route.target) is not None
        return follows_metadata and any(act.prompt for act in chain.acts) and not (chain.match and chain.match.timely)

    def _accept(self, chain: Chain) -> None:
        if not (fit := chain.match):
            return
        address, first = fit.entry.address, chain.acts[0]
        if first.root_unknown or address.path not in suffixes(chain.path):
            self._placed |= {act: self._off_route(act, address, [*fit.reasons]) for act in chain.acts}
            return
        route, given = route_between(chain.path, address), self._given(first)
        if given and given.namespace and isinstance(address, StoreAddress):
            for name, label in (labels_for(given.namespace, address.namespace) or {}).items():
                self._labels[first.write.thread_id][name].add(label)
                self._labels[first.run][name].add(label)
                if str(first.values.get(name, label)) != label:
                    self._belied.add((name, str(first.values[name])))
        for act in chain.acts:
            self.learned.add(act, route)
            self._placed[act] = replace(self._along(act, route, "matched", [*fit.reasons]), route=given or route)

    def _off_route(self, act: Act, address: Elsewhere, reasons: list[Reason]) -> Write:
        """A match that teaches no route: a blob whose root is unknown, or a path that a route cut."""
        if act.root_unknown:
            paths = ((it, it.prefix.rstrip("/") + address.path) for it in self._routes)
            leading = [(it, path) for it, path in paths if self._address(replace(act, path=path), it) == address]
            route, path = leading[0] if len(leading) == 1 else (None, max(address.path, act.path, key=len))
            write = replace(act.write, path=path, route=route)
            reasons += [] if route else [_root_unknown()]
        else:
            write = replace(act.write, route=route_between(act.path, address), cut_by_route=True)
            detail = tr("It has no last slash, so it took the path by its letters alone")
            reasons.append(Reason("note", tr("A route cut the path"), detail))
        if isinstance(address, StoreAddress):
            write = replace(write, namespace=address.namespace, key=address.key)
        return replace(write, backend=address.place, evidence="matched", address=address, reasons=tuple(reasons))

    def _accept_thread_files(self, chains: Sequence[Chain]) -> None:
        """If nothing else fits, a thread file goes to the calls on its very path, or to the only ones that fit it."""
        rivals: dict[object, list[tuple[Chain, Write]]] = defaultdict(list)
        for chain in chains:
            last = chain.acts[-1]
            write, lead = last.if_in_state, self.learned.lead(last)
            if write and not self._given(last) and not (lead and lead.folder_seen and lead.route != write.route):
                rivals[last.turn, write.address].append((chain, write))
        for fitting in rivals.values():
            for chain, write in fitting:
                direct = write.address is not None and write.address.path == chain.path
                if (direct or len(fitting) == 1) and write.route and not (chain.fits or chain.doubtful):
                    self.learned.add(chain.acts[-1], write.route)
                    self._placed |= {act: act.if_in_state for act in chain.acts if act.if_in_state}

    def _along(self, act: Act, route: Route, evidence: Evidence, reasons: list[Reason]) -> Write:
        address = self._address(act, route)
        in_store = route.backend == "store"
        if act.outside_state and evidence != "matched":
            reasons.insert(0, _not_in_state())
        if in_store and address is None:
            reasons.append(
                Reason("doubt", tr("The namespace is unknown"), tr("No write of this thread or user shows it"))
            )
            if act.withheld_user:
                detail = tr("With deepagents 0.4 and 0.5 it can name the user of an earlier run")
                reasons.append(Reason("note", tr("The metadata's user isn't used"), detail))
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
        if resolve(self._routes, act.path) and not self._given(act) and not act.root_unknown:
            detail = tr("It leads to state, which has no such write")
            reasons.append(Reason("doubt", tr("The given route is wrong here"), detail))
        if act.root_unknown:
            reasons.append(_root_unknown())
        if write.address or write.outcome != "ok":
            return replace(write, reasons=tuple(reasons))
        found = [*(fit.entry.address for fit in chain.fits), *chain.doubtful] if chain else []
        if write.backend is None and act.outside_state:
            reasons.insert(0, _not_in_state())
        if found:
            title = (
                tr("One place fits, but not beyond doubt")
                if len(found) == 1
                else tr("{0} places fit").format(len(found))
            )
            reasons.append(Reason("doubt", title, tr("None is claimed; a route would decide")))
        elif write.backend is None:
            reasons.append(Reason("doubt", tr("Nothing that is open fits"), self._advice()))
        return replace(write, reasons=tuple(reasons), candidates=tuple(found[:_MOST_CANDIDATES]))

    def _advice(self) -> str:
        if self._sources.store is None and not self._sources.workspaces:
            return tr("Open the Store or workspace, or give a route")
        if self._sources.store is None:
            return tr("Open the Store, or give a route")
        if not self._sources.workspaces:
            return tr("Open the workspace, or give a route")
        return tr("It may be gone; a route would decide")


def learn_from(learned: Learned, record: ThreadRecord) -> None:
    """Add the routes that a thread's own record shows."""
    for act in record.acts:
        if act.write.route and not act.write.cut_by_route:
            learned.add(act, act.write.route)


def _root_unknown() -> Reason:
    detail = tr("The thread doesn't record its artifacts_root, which may come before it")
    return Reason("note", tr("The path is inferred"), detail)


def _not_in_state() -> Reason:
    return Reason("supports", tr("Not in the thread's files"), tr("Its task wrote no file there"))
