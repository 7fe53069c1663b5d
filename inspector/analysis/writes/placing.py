"""Where the writes of some threads landed, judged from those threads together."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from inspector.analysis.writes.contents import with_contents
from inspector.analysis.writes.entries import Entries, StoreOrDisk
from inspector.analysis.writes.matching import Chain, EntryMatcher, time_of
from inspector.analysis.writes.paths import cut_keys, folders_of, suffixes
from inspector.analysis.writes.routing import RouteLearner, labels_for, route_between
from inspector.analysis.writes.thread_summary import Operation, ThreadSummary
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.evidence import Reason
from inspector.model.progress import track
from inspector.model.replay import ThreadWrites
from inspector.model.routes import PLACEHOLDER, Route, resolve
from inspector.model.store import Namespace
from inspector.model.writes import Evidence, Write
from inspector.sources.opened import Sources

_MOST_CANDIDATES = 20
_MOST_CUT_PATHS = 50


class Placer:
    """Places the writes of some threads as it is made, which is long work. `writes` then gives each thread's.

    `all_threads`: no other thread used the same paths. A `learner`, if given, has learned from these threads already.
    """

    def __init__(
        self,
        sources: Sources,
        summaries: Sequence[ThreadSummary],
        routes: Sequence[Route],
        learner: RouteLearner | None = None,
        *,
        all_threads: bool,
        within: Namespace | None = None,
    ) -> None:
        self.learner = learner or RouteLearner()
        for summary in () if learner else track(summaries):
            self.learner.learn_from(summary)
        self.entries = Entries(sources, within)
        self.users = {user for summary in summaries if (user := summary.user)}
        self._sources = sources
        self._routes = routes
        self._all_threads = all_threads
        self._ops = sorted((op for summary in summaries for op in summary.unplaced), key=time_of)
        done = [op for op in self._ops if op.write.outcome == "ok"]
        self._matcher = EntryMatcher(self.entries, done, self.users, all_threads)
        self._folders = {folder for op in done for folder in folders_of(op.path)}
        self._deleted = {op.path: time_of(op) for op in done if op.write.tool == "delete"}
        self._labels: dict[object, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))  # by run and by thread
        self._disproved: set[tuple[str, str]] = set()  # metadata that a match has shown to be wrong
        self._placed: dict[Operation, Write] = {}
        self._place()

    def _place(self) -> None:
        chains = self._matcher.chains
        given = {chain: self._given_address(chain.ops[0]) for chain in chains}
        self.entries.load(key for chain in chains if given[chain] is None for key in chain.keys)
        self.entries.expect({it for it in given.values() if isinstance(it, StoreAddress)})
        for chain in track(chains):
            self._match(chain)
        for chain in track(self._matcher.follow_back()):
            self._match(chain)
        self._match_blobs([chain for chain in chains if chain.ops[0].root_unknown and not chain.fits])
        self._match_cut_keys(chains)
        doubted = [
            chain for chain in chains if self._all_threads and chain.is_routed and self._may_disprove_metadata(chain)
        ]
        self.entries.load(key for chain in doubted for key in suffixes(chain.path))
        for chain in track(doubted):
            self._matcher.overrule(chain, partial(self._allowed, chain.ops[0]))
        self._matcher.settle_rivals()
        for chain in track(chains):
            self._accept(chain)
        self._accept_thread_files(chains)
        unmatched = {op: chain for chain in chains if not chain.match for op in chain.ops}
        for op in track(self._ops):
            if op not in self._placed:
                write = self._with_doubts(self.route(op), op, unmatched.get(op))
                confirmed = op.if_in_state if op.if_in_state and op.if_in_state.address == write.address else None
                self._placed[op] = confirmed or write
        elsewhere = {op: write for op, write in self._placed.items() if write is not op.if_in_state}
        for op, write in track(with_contents(elsewhere, self.entries)):
            self._placed[op] = write

    def writes(self, summary: ThreadSummary) -> ThreadWrites:
        writes = tuple(self._placed.get(op, op.write) for op in summary.operations)
        return ThreadWrites(summary.thread_id, writes, summary.branches, summary.problems)

    def route(self, op: Operation) -> Write:
        """The operation as the given routes place it, or else the learned ones."""
        if op.root_unknown:
            return op.write
        if given := self._given(op):
            return self._along(op, given, "routed", [Reason("given_route", route=given)])
        # A deleted folder goes the way of the files in it, since a route may begin there.
        is_folder = op.write.tool == "delete" and op.path + "/" in self._folders
        guess = self.learner.guess(replace(op, path=op.path + "/") if is_folder else op)
        if guess is None or (op.outside_state and guess.route.backend == "state"):
            return op.write
        route = guess.route
        address = self._address(op, route)
        if isinstance(address, StateAddress):
            there = op.if_in_state is not None and op.if_in_state.address == address
        else:
            there = address is not None and self.entries.at(address) is not None
        # Without an entry to show for it, a write may as well have taken a longer route that nothing reveals.
        accounted_for = op.write.outcome != "ok" or op.write.tool == "read_file" or self._deleted_since(op)
        if not (there or guess.folder_seen or (accounted_for and (route.prefix != "/" or guess.top_seen))):
            return op.write
        if guess.borrowed and not (there or accounted_for):
            route = replace(route, namespace=None)
        return self._along(op, route, "routed", [Reason("learned_route", route=route)])

    def _given(self, op: Operation) -> Route | None:
        found = None if op.root_unknown else resolve(self._routes, op.path)
        return None if found is None or (op.outside_state and found[0].backend == "state") else found[0]

    def _given_address(self, op: Operation) -> Address | None:
        route = self._given(op)
        return self._address(op, route) if route else None

    def _values(self, op: Operation) -> Mapping[str, Any]:
        """What fills a route's placeholders: the metadata, or else the one label of the run's or thread's matches."""
        labels = self._labels.get(op.write.thread_id, {}) | self._labels.get(op.run, {})
        shown = {name: next(iter(seen)) for name, seen in labels.items() if len(seen) == 1}
        return shown | {name: value for name, value in op.values.items() if (name, str(value)) not in self._disproved}

    def _address(self, op: Operation, route: Route) -> Address | None:
        path = route.strip(op.path) or op.path
        if route.backend == "state":
            return StateAddress(op.write.thread_id or "", path)
        if route.backend == "store":
            namespace = route.namespace_for(self._values(op))
            return StoreAddress(namespace, path) if namespace else None
        roots = [os.path.realpath(route.root)] if route.root else [it.root for it in self._sources.workspaces]
        return DiskAddress(roots[0], path) if len(roots) == 1 else None

    def _match(self, chain: Chain) -> None:
        first = chain.ops[0]
        address = self._given_address(first)
        if isinstance(address, StateAddress):
            return
        among = None if address is None else list(filter(None, [self.entries.at(address)]))
        self._matcher.match(chain, among, partial(self._allowed, first))

    def _match_blobs(self, chains: Sequence[Chain]) -> None:
        """Look under each `artifacts_root` that there may be."""
        roots = sorted(self.entries.blob_roots()) if chains else []
        for chain in chains:
            chain.keys += (root + chain.path for root in roots)
        self.entries.load(key for chain in chains for key in chain.keys)
        for chain in track(chains):
            self._match(chain)

    def _match_cut_keys(self, chains: Sequence[Chain]) -> None:
        """A second pass over the Store, so only for the newest paths in folders where nothing else was found."""
        found = {folders_of(chain.path)[-1] for chain in chains if chain.fits}
        left = [it for it in chains if self._matcher.is_unexplained(it) and folders_of(it.path)[-1] not in found]
        left = [it for it in left if not isinstance(self._given_address(it.ops[0]), StateAddress)]
        paths = set(list(dict.fromkeys(chain.path for chain in reversed(left)))[:_MOST_CUT_PATHS])
        self.entries.load(key for path in paths for key in cut_keys(path))
        taken = {fit.entry.address for chain in chains for fit in chain.fits}
        for chain in track(left):
            if chain.path in paths:
                self._matcher.match_cut(chain, taken)

    def _allowed(self, op: Operation, found: StoreOrDisk) -> bool:
        """Whether the given routes, with any labels for their placeholders, can lead there."""
        route = self._given(op)
        if route is None:
            return True
        if found.place != route.backend or found.path != route.strip(op.path):
            return False
        return isinstance(found, DiskAddress) or labels_for(route.namespace or (), found.namespace) is not None

    def _may_disprove_metadata(self, chain: Chain) -> bool:
        """A namespace is usually made from the run's context, which isn't saved, and may name another user."""
        route = self._given(chain.ops[0])
        follows_metadata = route is not None and PLACEHOLDER.search(route.target) is not None
        return follows_metadata and any(op.single_step for op in chain.ops) and not (chain.match and chain.match.timely)

    def _accept(self, chain: Chain) -> None:
        if not (fit := chain.match):
            return
        address, first = fit.entry.address, chain.ops[0]
        if first.root_unknown or address.path not in suffixes(chain.path):
            self._placed |= {op: self._off_route(op, address, [*fit.reasons]) for op in chain.ops}
            return
        route, given = route_between(chain.path, address), self._given(first)
        if given and given.namespace and isinstance(address, StoreAddress):
            for name, label in (labels_for(given.namespace, address.namespace) or {}).items():
                self._labels[first.write.thread_id][name].add(label)
                self._labels[first.run][name].add(label)
                if str(first.values.get(name, label)) != label:
                    self._disproved.add((name, str(first.values[name])))
        for op in chain.ops:
            self.learner.add(op, route)
            write = self._along(op, route, "matched", [*fit.reasons])
            self._placed[op] = replace(write, route=given) if given else write

    def _off_route(self, op: Operation, address: StoreOrDisk, reasons: list[Reason]) -> Write:
        """A match that teaches no route: a blob whose root is unknown, or a path that a route cut."""
        if op.root_unknown:
            paths = ((it, it.prefix.rstrip("/") + address.path) for it in self._routes)
            leading = [(it, path) for it, path in paths if self._address(replace(op, path=path), it) == address]
            route, path = leading[0] if len(leading) == 1 else (None, max(address.path, op.path, key=len))
            write = replace(op.write, path=path, route=route)
            reasons += [] if route else [Reason("root_unknown")]
        else:
            write = replace(op.write, route=route_between(op.path, address), cut_by_route=True)
            reasons.append(Reason("cut_path"))
        if isinstance(address, StoreAddress):
            write = replace(write, namespace=address.namespace, key=address.key)
        return replace(write, backend=address.place, evidence="matched", address=address, reasons=tuple(reasons))

    def _accept_thread_files(self, chains: Sequence[Chain]) -> None:
        """If nothing else fits, a thread file goes to the calls on its very path, or to the only ones that fit it."""
        rivals: dict[object, list[tuple[Chain, Write]]] = defaultdict(list)
        for chain in chains:
            last = chain.ops[-1]
            if (write := last.if_in_state) and not self._given(last):
                guess = self.learner.guess(last)
                if not (guess and guess.folder_seen and guess.route != write.route):
                    rivals[last.turn, write.address].append((chain, write))
        for fitting in rivals.values():
            for chain, write in fitting:
                direct = write.address is not None and write.address.path == chain.path
                if (direct or len(fitting) == 1) and write.route and not (chain.fits or chain.doubtful):
                    self.learner.add(chain.ops[-1], write.route)
                    self._placed |= {op: op.if_in_state for op in chain.ops if op.if_in_state}

    def _along(self, op: Operation, route: Route, evidence: Evidence, reasons: list[Reason]) -> Write:
        address = self._address(op, route)
        in_store = route.backend == "store"
        if op.outside_state and evidence != "matched":
            reasons.insert(0, Reason("not_in_state"))
        if in_store and address is None:
            reasons.append(Reason("namespace_unknown"))
            if op.withheld_user:
                reasons.append(Reason("stale_user"))
        return replace(
            op.write,
            backend=route.backend,
            evidence=evidence,
            route=route,
            address=address,
            namespace=address.namespace if isinstance(address, StoreAddress) else None,
            key=route.strip(op.path) if in_store else None,
            reasons=tuple(reasons),
        )

    def _deleted_since(self, op: Operation) -> bool:
        folders = (op.path[: len(op.path) - len(rest)] for rest in ["", *suffixes(op.path)[1:]])
        return any(folder in self._deleted and self._deleted[folder] >= time_of(op) for folder in folders)

    def _with_doubts(self, write: Write, op: Operation, chain: Chain | None) -> Write:
        reasons = list(write.reasons)
        if resolve(self._routes, op.path) and not self._given(op) and not op.root_unknown:
            reasons.append(Reason("wrong_route"))
        if op.root_unknown:
            reasons.append(Reason("root_unknown"))
        if write.address or write.outcome != "ok":
            return replace(write, reasons=tuple(reasons))
        found = [*(fit.entry.address for fit in chain.fits), *chain.doubtful] if chain else []
        if write.backend is None and op.outside_state:
            reasons.insert(0, Reason("not_in_state"))
        if found:
            reasons.append(Reason("several_fit", count=len(found)))
        elif write.backend is None:
            store, workspaces = self._sources.store, self._sources.workspaces
            reasons.append(Reason("nothing_fits", store_open=store is not None, workspace_open=bool(workspaces)))
        return replace(write, reasons=tuple(reasons), candidates=tuple(found[:_MOST_CANDIDATES]))
