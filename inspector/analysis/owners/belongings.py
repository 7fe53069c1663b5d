"""All that is one user's, and the traces of them in what isn't."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from inspector.analysis.owners import vocabulary
from inspector.analysis.writes.thread_facts import ThreadFacts, label_digest, short_digest
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.model.address import Address, StateAddress, StoreAddress
from inspector.model.erasure import TraceReason, UserTrace
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.ownership import Ownership
from inspector.model.search import Match
from inspector.model.store import Item, ItemQuery, Namespace, is_within
from inspector.model.writes import Write
from inspector.sources.opened import Sources


class EarlierBelongings(NamedTuple):
    """What was decided before an erasure took the evidence away. Each thread has the head that it had then."""

    namespaces: frozenset[Namespace] = frozenset()
    heads: Mapping[str, str] = {}


class Belongings:
    """`namespaces` and `threads` are those that exist and that the data decides are the user's."""

    def __init__(self, sources: Sources, owners: Ownership, user: str, earlier: EarlierBelongings) -> None:
        if not user.strip():
            raise BadInputError(tr("No user was given; `users` lists their ids."))
        self.user, self.owners, self.earlier, self._sources = user, owners, earlier, sources
        self._id = re.compile(rf"(?<![A-Za-z0-9]){re.escape(user)}(?![A-Za-z0-9])")
        self._stored = {it.namespace: None for it in sources.store.namespaces()} if sources.store else {}
        self.roots = {name[: it.position + 1] for name, it in owners.namespaces.items() if it.user == user}
        self.namespaces = [*filter(self.has_namespace, self._stored)]
        listed = sources.keep(ThreadIndex).threads() if sources.checkpoints else ()
        self.heads = {thread.thread_id: thread.head for thread in listed}
        self.threads = [*filter(self.has_thread, self.heads)]

    def has_namespace(self, namespace: Namespace) -> bool:
        """It may be one that has no items now, but is in an undo file or has vectors left."""
        if owner := self.owners.namespaces.get(namespace):
            return owner.user == self.user
        if namespace in self._stored or namespace in self.earlier.namespaces:
            return namespace in self.earlier.namespaces
        if patterns := self._sources.connection.user_patterns:
            return next(filter(None, (it.user_in(namespace) for it in patterns)), None) == self.user
        announced = (namespace[at] for at, it in enumerate(namespace[:-1], 1) if vocabulary.announces_user(it))
        if (label := next(announced, None)) == self.user:
            return vocabulary.could_be_user(label)
        return any(is_within(namespace, root) for root in self.roots)

    def has_thread(self, thread_id: str) -> bool:
        if owner := self.owners.threads.get(thread_id):
            return owner.user == self.user
        # With another head, someone else may have taken the id over.
        return thread_id in self.earlier.heads and self.heads.get(thread_id) in (None, self.earlier.heads[thread_id])

    def is_named_in(self, text: str) -> bool:
        """By the whole id: `t7` is in `t7-notes`, and in neither `t70` nor `T7`."""
        return bool(self._id.search(text))

    @property
    def has_telling_id(self) -> bool:
        """A letter or a small number is in too many texts to be worth looking for."""
        return len(self.user) > (3 if self.user.isdecimal() else 1)

    def tenants(self) -> list[Namespace]:
        """The groups in which the id stands, such as `orgs.acme` and `orgs.globex`, if there are several of a kind."""
        kinds: defaultdict[str, set[Namespace]] = defaultdict(set)
        for root in self.roots:
            for at, label in enumerate(root[:-2]):
                kinds[label].update([root[: at + 2]] if vocabulary.announces_group(label) else [])
        return sorted(group for groups in kinds.values() if len({it[-1] for it in groups}) > 1 for group in groups)

    def traces(self, writes: Iterable[Write], matches: Iterable[Match]) -> list[UserTrace]:
        """From the writes of all threads and a search for the id. What is nobody's comes first."""
        found: dict[object, UserTrace] = {}
        for trace in (*self._in_threads(), *self._in_namespaces(), *self._written(writes), *self._mentions(matches)):
            found.setdefault(trace.where, trace)
        return sorted(found.values(), key=lambda trace: trace.is_anothers)

    def _in_threads(self) -> Iterator[UserTrace]:
        facts = self._sources.keep(ThreadIndex).facts() if self._sources.checkpoints else {}
        texts = self._memory_digests([facts[name] for name in self.threads if name in facts])
        for name, thread in facts.items():
            owner = self.owners.threads.get(name)
            if self.has_thread(name) or (owner and self.user not in owner.candidates):
                continue
            if owner:
                yield UserTrace(name, "shared thread", tuple(it for it in owner.candidates if it != self.user))
            elif self.is_named_in(name):
                yield UserTrace(name, "label")
            elif self.user in thread.stale_users or label_digest(self.user) in thread.labels:
                yield UserTrace(name, "metadata")
            elif any(file.loaded in texts for file in thread.files):
                yield UserTrace(name, "loaded")

    def _memory_digests(self, threads: Iterable[ThreadFacts]) -> set[str]:
        """Of the user's files, as they are and as their threads saw them."""
        files = [item for name in self.namespaces for item in self._items(name) if item.file]
        keys = tuple({file.key for file in files})
        seen = (file for thread in threads for file in thread.files if file.path.endswith(keys))
        earlier = {digest for file in seen for digest in (file.loaded, *file.written) if digest}
        return earlier | {short_digest(file.data) for file in files}

    def _items(self, namespace: Namespace) -> Iterator[Item]:
        return self._sources.need_store().items(ItemQuery(namespace, exact=True))

    def _in_namespaces(self) -> Iterator[UserTrace]:
        for namespace in self._stored:
            # In someone else's namespace, only a whole label is more than a likeness of names.
            if self.user in namespace if namespace in self.owners.namespaces else any(map(self.is_named_in, namespace)):
                for item in () if self.has_namespace(namespace) else self._items(namespace):
                    yield from self._trace(StoreAddress(namespace, item.key), "label")

    def _written(self, writes: Iterable[Write]) -> Iterator[UserTrace]:
        theirs = {*self.threads}
        made = [it for it in writes if it.thread_id in theirs and it.change in ("added", "modified")]
        for address in dict.fromkeys(it.address for it in made if it.address):
            yield from (trace for trace in self._trace(address, "written") if self._exists(address))
        # The same path in every user's namespace fits an unplaced write, which says nothing about the others'.
        for address in dict.fromkeys(place for it in made if not it.address for place in it.candidates):
            yield from (it for it in self._trace(address, "fits a write") if not it.others and self._exists(address))

    def _mentions(self, matches: Iterable[Match]) -> Iterator[UserTrace]:
        for match in matches:
            for trace in self._trace(match.address, "mentions"):
                lines = [line.text for line in match.lines]
                for longer in (it for it in trace.others if self.is_named_in(it)):
                    lines = [line.replace(longer, "") for line in lines]
                if any(map(self.is_named_in, lines)):
                    yield trace

    def _trace(self, address: Address, reason: TraceReason) -> Iterator[UserTrace]:
        """None for what is the user's own."""
        if isinstance(address, StateAddress):
            if not self.has_thread(address.thread_id):
                owner = self.owners.threads.get(address.thread_id)
                yield UserTrace(address.thread_id, reason, owner.candidates if owner else ())
        elif not isinstance(address, StoreAddress):
            yield UserTrace(address, reason)
        elif not self.has_namespace(address.namespace):
            user = self.owners.user_of_namespace(address.namespace)
            yield UserTrace(address, reason, (user,) if user else ())

    def _exists(self, address: Address) -> bool:
        if isinstance(address, StoreAddress):
            return bool(self._sources.store and self._sources.store.get(address.namespace, address.key))
        roots = {it.root: it for it in self._sources.workspaces}
        return not isinstance(address, StateAddress) and (
            address.root not in roots or roots[address.root].entry(address.path) is not None
        )
