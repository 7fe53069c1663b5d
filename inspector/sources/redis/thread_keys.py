"""Which keys belong to which thread, and reading all of one thread's.

A thread's id and a namespace may both hold colons, so a key is never taken at its word: a document tells whose it is.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from inspector.model.threads import ROOT
from inspector.sources.redis.client import RedisClient
from inspector.sources.redis.documents import Document, as_key, parsed, read_fields
from inspector.sources.redis.prefixes import ID_FIELDS, REGISTRY, ROOT_NS, Prefixes
from inspector.sources.redis.scanning import KeyListing

EMPTY_ID = "00000000-0000-0000-0000-000000000000"


@dataclass
class AgentKeys:
    """The keys of one agent in a thread. `stem` is the `thread:ns` in them, and `checkpoints` are by id."""

    thread_id: str
    ns: str
    stem: bytes
    checkpoints: dict[str, bytes] = field(default_factory=dict)
    writes: list[bytes] = field(default_factory=list)
    shallow: bool = False

    def registry(self, checkpoint_id: str) -> bytes:
        """The sorted set through which the saver finds a checkpoint's writes."""
        return b"%s%s:%s" % (REGISTRY, self.stem, as_key(checkpoint_id))


ThreadKeys = dict[str, AgentKeys]
"""By namespace."""


class StoredDocument(NamedTuple):
    """A checkpoint or a write. `id` is its checkpoint's, and `fields` is None if it can't be decoded."""

    key: bytes
    agent: AgentKeys
    id: str
    text: bytes
    fields: Document | None

    @property
    def is_stub(self) -> bool:
        """What `put_writes` leaves where the checkpoint has yet to arrive, or has expired."""
        return self.fields is not None and "thread_id" not in self.fields

    @property
    def parent_id(self) -> str | None:
        parent = (self.fields or {}).get("parent_checkpoint_id")
        return parent if isinstance(parent, str) and parent not in ("", EMPTY_ID, self.id) else None


class StoredThread(NamedTuple):
    """Whatever exists of a thread. `registries` list keys of writes, and `pointers` name each agent's head."""

    checkpoints: list[StoredDocument]
    writes: list[StoredDocument]
    registries: dict[bytes, list[bytes]]
    pointers: dict[bytes, bytes]


class ThreadCatalogue:
    def __init__(self, client: RedisClient, prefixes: Prefixes) -> None:
        self.listing = KeyListing(client, prefixes.main, prefixes.side)
        self.has_shallow = False
        self._client = client
        self._prefixes = prefixes
        self._ids: dict[bytes, tuple[str, ...]] = {}  # of the documents that are never replaced by another's
        self._keys: frozenset[bytes] | None = None
        self._threads: dict[str, ThreadKeys] = {}

    def all(self, *, fresh: bool = False) -> dict[str, ThreadKeys]:
        """Also those of which only writes or subagents are left."""
        if self.has_shallow:  # Its checkpoints change under the same keys.
            self._keys = None
        return self._sorted(self.listing.fresh() if fresh else self.listing.current())

    def some(self, thread_ids: Sequence[str]) -> dict[str, ThreadKeys]:
        """An earlier listing will do if it has each one's head."""
        keys = self.listing.recent()
        threads = self._sorted(keys)
        heads = self._client.each(("GET", self.root_pointer(name)) for name in thread_ids)
        if late := [head for head in heads if head and head not in keys]:
            threads = self.all(fresh=True) if self._client.ask("EXISTS", *late) else threads
        return {name: threads[name] for name in thread_ids if name in threads}

    def is_shallow(self) -> bool:
        """Whether a shallow saver wrote every thread."""
        threads = self.all() if self._keys is None else self._threads
        return self.has_shallow and all(it[ROOT].shallow for it in threads.values() if ROOT in it)

    def pointer(self, stem: bytes) -> bytes:
        return self._prefixes.main[:-1] + b"_latest:" + stem

    def root_pointer(self, thread_id: str) -> bytes:
        return self.pointer(_stem(thread_id, ROOT))

    def checkpoint_key(self, agent: AgentKeys, checkpoint_id: str) -> bytes:
        return b"%s%s:%s" % (self._prefixes.main, agent.stem, as_key(checkpoint_id))

    def documents(self, wanted: Iterable[tuple[bytes, AgentKeys, str]]) -> list[StoredDocument]:
        """Those that still exist, and are that agent's."""
        asked, found = list(wanted), []
        texts = self._client.each(("JSON.GET", key) for key, _, _ in asked)
        for (key, agent, checkpoint_id), text in zip(asked, texts, strict=True):
            fields = parsed(text)
            if fields is None and not (text and text.startswith(b"{")):
                continue
            if fields is None or fields == {"has_writes": True}:
                found.append(StoredDocument(key, agent, checkpoint_id, text, fields))
            elif str(fields.get("thread_id")) == (agent.thread_id or EMPTY_ID):
                found.append(StoredDocument(key, agent, str(fields.get("checkpoint_id")), text, fields))
        return found

    def checkpoints(self, thread: ThreadKeys) -> list[StoredDocument]:
        """With any ancestor that was written during the scan, and so missed by it."""
        found: list[StoredDocument] = []
        wanted = {key: (key, agent, at) for agent in thread.values() for at, key in agent.checkpoints.items()}
        asked: set[bytes] = set()
        while wanted:
            asked.update(wanted)
            found += (more := self.documents(wanted.values()))
            parents = ((self.checkpoint_key(it.agent, at), it.agent, at) for it in more if (at := it.parent_id))
            wanted = {parent[0]: parent for parent in parents if parent[0] not in asked}
        return found

    def read(self, thread: ThreadKeys) -> StoredThread:
        agents, checkpoints = thread.values(), self.checkpoints(thread)
        writes = {key: (key, agent, _write_parts(key)[1]) for agent in agents for key in agent.writes}
        steps = [(it.agent, it.id) for it in checkpoints] + [(agent, at) for _, agent, at in writes.values()]
        owners = {agent.registry(at): agent for agent, at in steps}
        for agent in filter(lambda it: it.shallow, agents):
            owners |= {agent.registry("shallow"): agent, b"write_registry:%s:shallow" % agent.stem: agent}
        registries = {}
        for key, members in zip(owners, self._client.each(("ZRANGE", key, 0, -1) for key in owners), strict=True):
            # A registry has no prefix, so another saver's thread with this id may have one of the same name.
            if members and all(it.startswith(self._prefixes.side + owners[key].stem + b":") for it in members):
                registries[key] = members
                writes |= {it: (it, owners[key], _write_parts(it)[1]) for it in members}
        names = [self.pointer(agent.stem) for agent in agents]
        heads = zip(names, self._client.each(("GET", name) for name in names), strict=True)
        pointers = {name: head for name, head in heads if head}
        return StoredThread(checkpoints, self.documents(writes.values()), registries, pointers)

    def _sorted(self, keys: frozenset[bytes]) -> dict[str, ThreadKeys]:
        if keys is self._keys:
            return self._threads
        main, side = self._prefixes.main, self._prefixes.side
        checkpoints, writes = defaultdict(list), defaultdict(list)
        for key in keys:
            # One prefix may begin with the other.
            if key.startswith(side) and (len(side) > len(main) or not key.startswith(main)):
                writes[_write_parts(key)[0][len(side) :]].append(key)
            elif stem := key[len(main) :].rpartition(b":")[0]:
                checkpoints[stem].append(key)
        agents = self._agents(checkpoints, writes)
        threads: defaultdict[str, ThreadKeys] = defaultdict(dict)
        for agent in agents.values():
            agent.writes = writes.get(agent.stem, [])
            threads[agent.thread_id][agent.ns] = agent
        self._keys, self._threads = keys, dict(threads)
        self.has_shallow = any(agent.shallow for agent in agents.values())
        return self._threads

    def _agents(
        self, checkpoints: dict[bytes, list[bytes]], writes: dict[bytes, list[bytes]]
    ) -> dict[bytes, AgentKeys]:
        """The newest document of each stem speaks for the rest. Where it is no checkpoint, all are asked."""
        agents: dict[bytes, AgentKeys] = {}
        known, self._ids = self._ids, {}

        def identified(keys: Sequence[bytes]) -> Iterable[tuple[bytes, AgentKeys, str]]:
            found = {key: known[key] for key in keys if key in known}
            found |= read_fields(self._client, (key for key in keys if key not in known), *ID_FIELDS)
            for key, (thread_id, ns, at) in found.items():
                thread_id, ns = "" if thread_id == EMPTY_ID else thread_id, ROOT if ns == ROOT_NS else ns
                agent = agents.get(stem := _stem(thread_id, ns)) or AgentKeys(thread_id, ns, stem)
                if key == self._prefixes.main + as_key(f"{thread_id}:{ns}"):
                    agent.shallow = True
                elif key == self.checkpoint_key(agent, at) or key in writes.get(stem, ()):
                    self._ids[key] = found[key]
                else:
                    continue
                agents[stem] = agent
                yield key, agent, at

        for key, agent, at in identified([max(keys) for keys in checkpoints.values()]):
            if key in self._ids:
                start = len(key) - len(as_key(at))
                agent.checkpoints |= {it[start:].decode(errors="replace"): it for it in checkpoints.pop(agent.stem)}
        for key, agent, at in identified([key for keys in checkpoints.values() for key in keys]):
            agent.checkpoints[at] = key
        list(identified([max(keys) for stem, keys in writes.items() if stem and stem not in agents]))
        return agents


def _stem(thread_id: str, ns: str) -> bytes:
    return as_key(f"{thread_id or EMPTY_ID}:{ns or ROOT_NS}")


def _write_parts(key: bytes) -> tuple[bytes, str]:
    """A write's prefix and stem, and its checkpoint's id. After those come its task and its index."""
    start, _, checkpoint_id = key.rsplit(b":", 2)[0].rpartition(b":")
    return start, checkpoint_id.decode(errors="replace")
