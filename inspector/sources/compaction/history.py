"""A thread's records by graph, and what each delta channel is rebuilt from at each checkpoint."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from inspector.model.threads import INTERNAL_CHANNELS, is_deep_agent, is_within_tool
from inspector.sources.replay.records import CheckpointRecord, Decoder, WriteRecord, by_checkpoint

_COUNTERS = "counters_since_delta_snapshot"
_TO_MODEL = "branch:to:model"


class ChannelHistory(NamedTuple):
    """A channel's value at one checkpoint: the nearest stored value, and the writes since. Neither is decoded.

    `needs` is the oldest checkpoint that holds any of them. Unless it is `whole`, some are missing.
    """

    seed: Any = None
    writes: tuple[WriteRecord, ...] = ()
    needs: str | None = None
    whole: bool = True


class GraphHistory:
    """The checkpoints of one `checkpoint_ns`, by id and oldest first."""

    def __init__(
        self, decoder: Decoder, records: Sequence[CheckpointRecord], writes: Mapping[str, list[WriteRecord]]
    ) -> None:
        self.decoder = decoder
        self.ns, self.head = records[0].ns, records[-1].id
        self.records = {record.id: record for record in records}
        self.metadata = {record.id: record.metadata for record in records}
        self.writes = {record.id: writes.get(record.id, []) for record in records}
        self._histories: dict[str, dict[str, ChannelHistory]] = {}

    @cached_property
    def bodies(self) -> Mapping[str, Any]:
        return {at: self.decoder.body(record) for at, record in self.records.items()}

    def lineage(self, at: str) -> Iterator[str]:
        """A checkpoint and its ancestors. A parent that isn't older ends it, as it does PostgreSQL's walk."""
        yield at
        while (parent := self.records[at].parent_id) in self.records and parent and parent < at:
            yield (at := parent)

    @cached_property
    def delta_channels(self) -> list[str]:
        """Those that the metadata counts, and any other that took a write without storing the result."""
        found: set[str] = set()
        for at, record in self.records.items():
            if isinstance(counters := self.metadata[at].get(_COUNTERS), dict):
                found.update(counters)
            for write in self.writes.get(record.parent_id or "", ()):
                name = write.channel
                if name not in self.bodies[at].values and self._has_new_version(at, name):
                    found.add(name)
        return sorted(name for name in map(str, found) if not name.startswith(INTERNAL_CHANNELS))

    @cached_property
    def is_deep_agent(self) -> bool:
        """The only evidence of its reducers. Any graph that a tool runs inherits the mark, so it isn't enough."""
        runs = [it for it in self.metadata.values() if it.get("source") == "loop" and _COUNTERS in it]
        marked = any(map(is_deep_agent, self.metadata.values())) and all(map(is_deep_agent, runs))
        return marked and _TO_MODEL in self.bodies[self.head].channels and not is_within_tool(self.ns)

    def stores(self, at: str, channel: str) -> bool:
        return self.bodies[at].values.get(channel) is not None

    def history(self, at: str, channel: str) -> ChannelHistory:
        """Without the checkpoint's own writes, which take effect in its children."""
        if channel not in self.bodies[at].channels:
            return ChannelHistory()
        if channel not in self._histories:
            self._histories[channel] = self._follow(channel)
        return self._histories[channel][at]

    def _follow(self, channel: str) -> dict[str, ChannelHistory]:
        found: dict[str, ChannelHistory] = {}
        for at, record in self.records.items():
            parent = record.parent_id or ""
            if self.stores(at, channel):
                found[at] = ChannelHistory(self.bodies[at].values[channel], needs=at)
            elif parent not in found:
                found[at] = ChannelHistory(whole=channel not in self.bodies[at].channels)
            elif written := [write for write in self.writes[parent] if write.channel == channel]:
                seed, writes, needs, whole = found[parent]
                found[at] = ChannelHistory(seed, (*writes, *written), needs or parent, whole)
            elif self._has_new_version(at, channel):
                found[at] = found[parent]._replace(whole=False)
            else:
                found[at] = found[parent]
        return found

    def _has_new_version(self, at: str, channel: str) -> bool:
        before = self.bodies[self.records[at].parent_id or ""].channels
        return bool(self.bodies[at].channels.get(channel) != before.get(channel))


def read_graphs(
    decoder: Decoder, records: Iterable[CheckpointRecord], writes: Iterable[WriteRecord]
) -> dict[str, GraphHistory]:
    """By `checkpoint_ns`."""
    of_checkpoint = by_checkpoint(sorted(writes, key=attrgetter("task_path", "task_id", "idx")))
    of_graph = defaultdict(list)
    for record in sorted(records, key=attrgetter("id")):
        of_graph[record.ns].append(record)
    return {ns: GraphHistory(decoder, own, of_checkpoint) for ns, own in of_graph.items()}
