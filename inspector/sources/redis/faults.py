"""What goes wrong only in Redis, for the doctor: above all, history that the saver no longer gives to the agent."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from operator import attrgetter
from shlex import quote
from typing import TYPE_CHECKING

from inspector.formats.blobs import UnreadableError
from inspector.model.advice import Advice
from inspector.model.files import File
from inspector.model.findings import Severity, SourceFault
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.store import item_label
from inspector.model.text import visible_name
from inspector.model.threads import ROOT
from inspector.sources.redis.records import checkpoint_records, write_record
from inspector.sources.redis.store import RedisItems, time_of_expiry
from inspector.sources.redis.thread_keys import StoredDocument, StoredThread
from inspector.sources.replay.channels import FILES, MESSAGES, apply_files, file_writes, follow_trails
from inspector.sources.replay.records import WriteRecord

if TYPE_CHECKING:
    from inspector.sources.redis.checkpoints import RedisCheckpoints

# Within one sitting, keys expire at nearly the same time, and the thread goes as a whole.
UNEVEN_EXPIRY = timedelta(minutes=30)
_KEYS_NAMED = 20


def saver_faults(source: "RedisCheckpoints") -> Iterator[SourceFault]:
    for thread in track(list(source.list_threads()), tr("Checking the keys of threads")):
        # A running agent passes through most of these states, so a fault counts only if a second look finds it too.
        if found := _thread_faults(source, thread.thread_id):
            yield from (fault for fault in _thread_faults(source, thread.thread_id) if fault in found)


def store_faults(store: RedisItems) -> Iterator[SourceFault]:
    for name, keys in store.places().items():
        if len(keys) > 1 and store.client.ask("EXISTS", *keys) > 1:
            said = tr("{0} is stored {1} times, as {2}, and the agent may read any of them.")
            message = said.format(item_label(*name), len(keys), _named(keys))
            yield SourceFault("redis-duplicate-item", "warning", message, _advice("duplicate-item"), None, *name)


def _thread_faults(source: "RedisCheckpoints", thread_id: str) -> list[SourceFault]:
    stored = source.stored(thread_id)
    steps = {it.id: it for it in stored.checkpoints if it.agent.ns == ROOT and not it.is_stub}
    if not steps or steps[max(steps)].agent.shallow:
        return []
    return list(_ThreadCheck(source, stored, steps).faults())


class _ThreadCheck:
    """Looks only at what the main agent needs to carry on: its head, and the writes that its state is rebuilt from."""

    def __init__(self, source: "RedisCheckpoints", stored: StoredThread, steps: dict[str, StoredDocument]) -> None:
        self._source, self._stored, self._steps = source, stored, steps
        self._head = steps[max(steps)]
        lineage: dict[str, StoredDocument] = {}
        step: StoredDocument | None = self._head
        while step and step.id not in lineage:
            lineage[step.id] = step
            step = steps.get(step.parent_id or "")
        records = checkpoint_records(lineage.values())
        counters = records[0].metadata.get("counters_since_delta_snapshot")
        channels = list({MESSAGES, FILES, *(counters if isinstance(counters, dict) else ())})
        trails = follow_trails(source.decoder, records, channels)
        oldest = records[-1]
        self._gap = oldest.parent_id if not all(trail.found for trail in trails) else None
        needed = {(at, trail.channel) for trail in trails for at in trail.ancestors}
        self._ancestors = [steps[at] for at in sorted({at for at, _ in needed})]
        self._writes = [
            it for it in stored.writes if it.id == self._head.id or (it.id, write_record(it).channel) in needed
        ]

    def faults(self) -> Iterator[SourceFault]:
        head, catalogue = self._head, self._source.catalogue
        pointer = catalogue.pointer(head.agent.stem)
        if self._stored.pointers.get(pointer) not in {step.key for step in self._steps.values()}:
            said = tr("The agent finds no checkpoint here, and would start afresh: {0} should hold {1}.")
            yield self._fault("no-head", "error", said.format(_named([pointer]), _named([head.key])))
        if hidden := sorted({self._steps[it.id].key for it in self._writes if not _has_writes(self._steps[it.id])}):
            said = tr("The agent no longer sees what was written at {0}, because has_writes is false there.")
            yield self._fault("hidden-writes", "error", said.format(_named(hidden)))
        if paths := self._misordered():
            said = tr("The agent reads back other contents of {0} than its run ended with, which are shown here.")
            yield self._fault("write-order", "warning", said.format(", ".join(map(visible_name, paths))))
        if lost := self._lost():
            said = tr("The agent's state is rebuilt from keys that have expired or been removed: {0}.")
            yield self._fault("expired-history", "error", said.format(_named(lost)))
        elif uneven := self._expires_early():
            yield self._fault("uneven-expiry", "warning", uneven)

    def _misordered(self) -> list[str]:
        """The files that come out differently when each step's writes are applied in its registry's order."""
        writes = {it.key: write for it in self._writes if (write := write_record(it)).channel == FILES}
        if len({write.checkpoint_id for write in writes.values()}) == len(writes):
            return []
        places = {key: place for keys in self._stored.registries.values() for place, key in enumerate(keys)}
        as_run = sorted(writes.values(), key=attrgetter("checkpoint_id", "task_path", "task_id", "idx"))
        as_read = [writes[key] for key in sorted(writes, key=lambda it: (writes[it].checkpoint_id, places.get(it, 0)))]
        ran, read = self._files_after(as_run), self._files_after(as_read)
        return sorted(path for path in ran.keys() | read.keys() if ran.get(path) != read.get(path))

    def _files_after(self, writes: Sequence[WriteRecord]) -> dict[str, File]:
        files: dict[str, File] = {}
        for write in writes:
            with suppress(UnreadableError):
                apply_files(files, *file_writes(self._source.decoder.value(write)))
        return files

    def _lost(self) -> list[bytes]:
        agent, stored = self._head.agent, self._stored
        lost = [self._source.catalogue.checkpoint_key(agent, self._gap)] if self._gap else []
        present, written = {it.key for it in stored.writes}, {it.id for it in stored.writes}
        for step in self._ancestors:
            registry = agent.registry(step.id)
            if registry in stored.registries:
                lost += (key for key in stored.registries[registry] if key not in present)
            elif _has_writes(step) or step.id in written:
                lost.append(registry)
        return lost

    def _expires_early(self) -> str | None:
        keys = [self._head.key, *(it.key for it in (*self._ancestors, *self._writes))]
        last, *others = map(time_of_expiry, self._source.client.each(("PEXPIRETIME", key) for key in keys))
        first = min(filter(None, others), default=None)
        if first is None or (last and last - first < UNEVEN_EXPIRY):
            return None
        said = tr(
            "From {0} UTC, this thread's earlier steps expire while its last one stays, and it loses what they wrote."
        )
        return said.format(f"{first:%Y-%m-%d %H:%M}")

    def _fault(self, kind: str, severity: Severity, message: str) -> SourceFault:
        return SourceFault(f"redis-{kind}", severity, message, _advice(kind), self._head.agent.thread_id)


def _has_writes(step: StoredDocument) -> bool:
    return step.fields is None or bool(step.fields.get("has_writes"))


def _named(keys: Sequence[bytes]) -> str:
    """Each as it would be typed to redis-cli."""
    names = ", ".join(quote(key.decode(errors="replace")) for key in keys[:_KEYS_NAMED])
    return names if len(keys) <= _KEYS_NAMED else tr("{0} and {1:,} more").format(names, len(keys) - _KEYS_NAMED)


def _advice(kind: str) -> Advice:
    expiry = tr(
        "RedisSaver gives each key a TTL of its own, and a deep agent's messages and files are rebuilt from the writes"
        " of earlier steps. When those go, the agent carries on without them, and reports nothing."
    )
    return {
        "hidden-writes": Advice(
            tr("The saver hides a step's writes"),
            tr("writes that RedisSaver no longer reads"),
            tr(
                "RedisSaver reads a checkpoint's writes only if its has_writes is true, and saving the checkpoint sets"
                " that to false, even when the writes arrived first. They are still stored, and are shown here, but"
                " the agent has lost those messages and files."
            ),
            tr(
                'Run JSON.SET KEY $.has_writes true for each key named. To prevent it, pass durability="sync" to'
                " invoke or stream."
            ),
        ),
        "write-order": Advice(
            tr("The saver reads parallel writes in another order"),
            tr("files that RedisSaver rebuilds differently from the run"),
            tr(
                "Calls that ran side by side wrote the same file. The run applied them in the order of the calls, but"
                " RedisSaver gives them back by task id, so in later turns another of them wins."
            ),
            tr("Have the agent write the file once more, and let only one call in a step write to a file."),
        ),
        "expired-history": Advice(
            tr("Part of a thread has expired"),
            tr("threads whose earlier keys have expired"),
            expiry,
            tr(
                "Only a backup has those keys; otherwise delete the thread. To prevent it, take ttl off the saver, set"
                " maxmemory-policy to noeviction, and delete old threads whole, in Clean up."
            ),
        ),
        "uneven-expiry": Advice(
            tr("A thread will expire in parts"),
            tr("threads whose earlier keys expire long before their last"),
            expiry,
            tr(
                "Run PERSIST on each of the thread's keys, take ttl off the saver, and delete old threads whole, in"
                " Clean up."
            ),
        ),
        "no-head": Advice(
            tr("The saver can't find a thread's last checkpoint"),
            tr("threads whose pointer to their last checkpoint is gone"),
            tr(
                "RedisSaver finds a thread's last checkpoint through one key. That has expired, been evicted, or names"
                " a checkpoint that is gone, so to the agent the thread is empty."
            ),
            tr("Run SET with the two keys named, in that order, or delete the thread."),
        ),
        "duplicate-item": Advice(
            tr("An item is stored more than once"),
            tr("items that two puts stored side by side"),
            tr(
                "RedisStore puts an item by deleting its old key and adding a new one, so two puts at once leave two"
                " keys. The newest is shown here."
            ),
            tr("Edit the item or put it again, which replaces all of its keys, or run DEL on all but the last."),
        ),
    }[kind]
