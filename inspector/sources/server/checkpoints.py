"""The `Checkpoints` adapter for an Agent Server."""

from collections.abc import Hashable, Mapping, Sequence

from inspector.formats.messages import as_list, read_message
from inspector.model.errors import NotFoundError
from inspector.model.files import Snapshot, changes_between
from inspector.model.language import tr
from inspector.model.page import Page
from inspector.model.thread_list import Thread, ThreadOrder, ThreadStart, no_such_thread
from inspector.model.threads import State, ThreadLog, no_such_checkpoint
from inspector.sources.cache import StampedCache
from inspector.sources.protocols import Checkpoints, StoredSizes
from inspector.sources.server.client import Client, ReplyError, record, records
from inspector.sources.server.history import HistoryReader, Json, bad_files, files_of, id_of, step_of, thread_path
from inspector.sources.server.listing import ListedThread, ThreadListing

_LOGS_KEPT = 8


def _bytes(part: object) -> int:
    size = record(part).get("bytes")
    return size if isinstance(size, int) else 0


class ServerCheckpoints(Checkpoints):
    def __init__(self, client: Client, listing: ThreadListing) -> None:
        self.label = client.label
        self._client = client
        self._listing = listing
        self._logs = StampedCache(_LOGS_KEPT)
        self._readers = StampedCache(_LOGS_KEPT)

    def threads(self, order: ThreadOrder = "newest", offset: int = 0, limit: int | None = None) -> Page[Thread]:
        entries = sorted(self._listing.entries(), key=lambda entry: entry.thread_id)
        if order != "id":
            entries.sort(key=lambda entry: entry.updated_at, reverse=order != "oldest")
        wanted = len(entries) if limit is None or order == "longest" else offset + limit
        found: list[Thread] = []
        position = 0
        while len(found) < wanted and position < len(entries):
            batch = entries[position : position + wanted - len(found)]
            found += (thread for thread, _ in self._listing.summaries(batch))
            position += len(batch)
        if order == "longest":
            found.sort(key=lambda thread: thread.checkpoints, reverse=True)
        unread = sum(not self._listing.is_known_empty(entry) for entry in entries[position:])
        return Page(tuple(found[offset:][:limit]), len(found) + unread, offset)

    def thread_starts(self, thread_ids: Sequence[str]) -> Mapping[str, ThreadStart]:
        entries = filter(None, (self._listing.entry(thread_id, fresh=False) for thread_id in thread_ids))
        return {thread.thread_id: opening for thread, opening in self._listing.summaries(list(entries))}

    def log(self, thread_id: str) -> ThreadLog:
        entry = self._entry(thread_id)
        # While a run lasts only its newest states are read. Afterwards all are, since a fork may touch any.
        reader = self._readers.get(thread_id, entry.busy or entry, lambda: HistoryReader(self._client, thread_id))
        return self._logs.get(thread_id, entry.stamp, reader.read)

    def files(self, thread_id: str, at: str | None = None) -> Snapshot:
        state = saved = self._state(thread_id, at)
        if at is None and any("files" in record(task.get("result")) for task in records(state.get("tasks"))):
            saved = self._state(thread_id, id_of(state))
        files = files_of(state)
        pending = () if saved is state else changes_between(files_of(saved) or {}, files or {})
        return Snapshot(id_of(state), step_of(state), files or {}, pending, (bad_files(),) if files is None else ())

    def state(self, thread_id: str, at: str | None = None) -> State:
        state = self._state(thread_id, at)
        values = state.get("values") or {}
        values = values if isinstance(values, dict) else {"__root__": values}
        return State(id_of(state), values, tuple(map(read_message, as_list(values.get("messages")))))

    def thread_sizes(self, thread_ids: Sequence[str]) -> Mapping[str, StoredSizes]:
        return {thread_id: sizes for thread_id in thread_ids if (sizes := self._stored_sizes(thread_id))}

    def _stored_sizes(self, thread_id: str) -> StoredSizes | None:
        """An older server doesn't tell them, nor does one with a custom checkpointer."""
        try:
            told = self._client.get(thread_path(thread_id, "storage"), dict)
        except ReplyError as error:
            if error.status in (404, 405, 501):
                return None
            raise
        channels = record(record(told.get("channel_values")).get("by_channel"))
        by_channel = {channel: _bytes(part) for channel, part in channels.items()}
        return StoredSizes(by_channel | {None: _bytes(told.get("checkpoints"))}, _bytes(told.get("pending_writes")))

    def why_read_only(self) -> str:
        return tr(
            "Threads on {0} can't be deleted from here, since its API can't put one back; delete them through the"
            " server, with client.threads.delete(thread_id) or DELETE /threads/THREAD_ID."
        ).format(self.label)

    def stamp(self) -> Hashable:
        newest, count = self._client.watch("threads", self._listing.newest)
        return tuple((entry.thread_id, entry.stamp) for entry in newest), count

    def _entry(self, thread_id: str) -> ListedThread:
        if entry := self._listing.entry(thread_id):
            return entry
        raise no_such_thread(thread_id)

    def _state(self, thread_id: str, at: str | None) -> Json:
        self._entry(thread_id)
        if at is None:
            now = self._client.get(thread_path(thread_id, "state"), dict)
            if not id_of(now):
                raise NotFoundError(tr("Nothing has run on thread {0!r} yet, so it has no state.").format(thread_id))
            return now
        # An id that the main agent doesn't have gives an empty state, and no error.
        state = self._state_in(thread_id, "", at)
        if state is None and (checkpoint := self.log(thread_id).by_id.get(at)):
            state = self._state_in(thread_id, checkpoint.ns, at)
        if state is None:
            raise no_such_checkpoint(thread_id, at)
        return state

    def _state_in(self, thread_id: str, ns: str, checkpoint_id: str) -> Json | None:
        body = {"checkpoint": {"checkpoint_ns": ns, "checkpoint_id": checkpoint_id}}
        try:
            state = self._client.post(thread_path(thread_id, "state", "checkpoint"), dict, body)
        except ReplyError as error:
            if error.status in (400, 404, 422):
                return None
            raise
        return state if state.get("metadata") and id_of(state) == checkpoint_id else None
