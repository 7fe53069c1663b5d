"""The threads of a RedisSaver or a ShallowRedisSaver."""

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from inspector.formats.times import time_of_id
from inspector.model.thread_list import Thread
from inspector.model.threads import ROOT
from inspector.sources.protocols import StoredSizes
from inspector.sources.redis import documents
from inspector.sources.redis.client import RedisClient
from inspector.sources.redis.prefixes import Prefixes
from inspector.sources.redis.records import checkpoint_records, write_record
from inspector.sources.redis.thread_keys import AgentKeys, StoredThread, ThreadCatalogue, ThreadKeys
from inspector.sources.replay.checkpoints import CheckpointKey, ReplayedCheckpoints
from inspector.sources.replay.reader import ThreadReader, WholeThreadReader
from inspector.sources.replay.records import Blob, CheckpointRecord, WriteRecord

if TYPE_CHECKING:
    from inspector.model.findings import SourceFault


class RedisCheckpoints(ReplayedCheckpoints):
    writable = "inspector.sources.redis.writing.threads:WritableRedisCheckpoints"
    decode = staticmethod(documents.decode)

    def __init__(self, client: RedisClient, prefixes: Prefixes, aes_key: str | None) -> None:
        super().__init__(client.label + prefixes.option, aes_key, client.cancellation)
        self.client = client
        self.prefixes = prefixes
        self.catalogue = ThreadCatalogue(client, prefixes)

    @property
    def keeps_history(self) -> bool:  # type: ignore[override]
        return not self.catalogue.is_shallow()

    def list_threads(self) -> Iterator[Thread]:
        for agent in _main_agents(self.catalogue.all()):
            head = max(agent.checkpoints)
            yield Thread(agent.thread_id, head, len(agent.checkpoints), time_of_id(head))

    def checkpoint_records(self, thread_id: str) -> list[CheckpointRecord]:
        return checkpoint_records(self.catalogue.checkpoints(self._keys(thread_id)))

    def write_records(self, thread_id: str) -> list[WriteRecord]:
        return list(map(write_record, self.stored(thread_id).writes))

    def stored(self, thread_id: str) -> StoredThread:
        return self.catalogue.read(self._keys(thread_id))

    def reader(self, thread_id: str) -> ThreadReader:
        stored = self.stored(thread_id)
        return WholeThreadReader(checkpoint_records(stored.checkpoints), map(write_record, stored.writes))

    def stamp(self) -> Hashable:
        """Every checkpoint and write has a key of its own, but for a shallow saver's checkpoints."""
        if self.catalogue.has_shallow:
            agents = (agent for thread in self.catalogue.all().values() for agent in thread.values())
            return hash(frozenset(part for agent in agents for part in (*agent.checkpoints, *agent.writes)))
        return hash(self.catalogue.listing.current())

    def thread_stamp(self, thread_id: str) -> Hashable:
        agents = self._keys(thread_id).values()
        keys = frozenset(key for agent in agents for key in (*agent.checkpoints.values(), *agent.writes))
        # Errors, interrupts and resumes have a negative index, and each replaces the task's last under the same key.
        replaced = [key for agent in agents for key in agent.writes if key.rpartition(b":")[2].startswith(b"-")]
        replaced += (key for agent in agents if agent.shallow for key in agent.checkpoints.values())
        return hash((keys, *self.client.each(("JSON.GET", key) for key in sorted(replaced))))

    def encrypted_samples(self) -> Iterable[Blob]:
        """The saver takes no serializer, and turns each checkpoint into plain JSON."""
        return ()

    def end_records(self, thread_ids: Sequence[str], end: Literal["min", "max"]) -> list[CheckpointRecord]:
        pick = min if end == "min" else max
        return self._records((it, pick(it.checkpoints)) for it in _main_agents(self.catalogue.some(thread_ids)))

    def records_at(self, keys: Sequence[CheckpointKey], channels: Sequence[str]) -> list[CheckpointRecord]:
        threads = self.catalogue.some([thread_id for thread_id, _, _ in keys])
        agents = ((threads.get(thread_id, {}).get(ns), at) for thread_id, ns, at in keys)
        return self._records((agent, at) for agent, at in agents if agent and at in agent.checkpoints)

    def subgraph_heads(self, thread_ids: Sequence[str]) -> list[CheckpointKey]:
        agents = (agent for thread in self.catalogue.some(thread_ids).values() for agent in thread.values())
        heads = [(it.thread_id, it.ns, max(it.checkpoints)) for it in agents if it.ns != ROOT and it.checkpoints]
        return sorted(heads, key=lambda key: key[2])

    def thread_sizes(self, thread_ids: Sequence[str]) -> Mapping[str, StoredSizes]:
        """As JSON text. In memory, Redis takes more."""
        sizes = {}
        for thread_id, keys in self.catalogue.some(thread_ids).items():
            stored = self.catalogue.read(keys)
            by_channel: Counter[str | None] = Counter({None: sum(len(it.text) for it in stored.checkpoints)})
            for write in stored.writes:
                by_channel[write_record(write).channel] += len(write.text)
            sizes[thread_id] = StoredSizes(by_channel)
        return sizes

    def thread_digests(self, thread_ids: Sequence[str]) -> Mapping[str, str]:
        digests = {}
        for thread_id, keys in self.catalogue.some(thread_ids).items():
            stored = self.catalogue.read(keys)
            texts = sorted(it.text for it in (*stored.checkpoints, *stored.writes))
            digests[thread_id] = hashlib.sha256(b"\n".join(texts)).hexdigest()
        return digests

    def faults(self) -> Iterable["SourceFault"]:
        from inspector.sources.redis.faults import saver_faults

        return saver_faults(self)

    def _keys(self, thread_id: str) -> ThreadKeys:
        return self.catalogue.some([thread_id]).get(thread_id, {})

    def _records(self, wanted: Iterable[tuple[AgentKeys, str]]) -> list[CheckpointRecord]:
        return checkpoint_records(self.catalogue.documents((agent.checkpoints[at], agent, at) for agent, at in wanted))


def _main_agents(threads: Mapping[str, ThreadKeys]) -> Iterator[AgentKeys]:
    return (thread[ROOT] for thread in threads.values() if ROOT in thread and thread[ROOT].checkpoints)
