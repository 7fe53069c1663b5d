"""A recorded program's reads of the PostgreSQL databases that it names. The host makes them, read-only."""

import base64
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from inspector.model.connection import Connection
from inspector.model.credentials import CredentialError
from inspector.model.errors import ChoiceError, LoginError, SourceError
from inspector.model.language import tr
from inspector.sandbox.isolation import store_view
from inspector.sandbox.protocol import Packet
from inspector.settings import libpq
from inspector.sources.cancellation import Cancellation
from inspector.sources.opened import Sources
from inspector.sources.opening import open_sources
from inspector.sources.replay.checkpoints import ReplayedCheckpoints
from inspector.sources.replay.records import Blob, Body, CheckpointRecord


class PostgresViews:
    def __init__(self, cancellation: Cancellation, closing: ExitStack, tell: Callable[[str], None]) -> None:
        self._cancellation, self._closing, self._tell = cancellation, closing, tell
        self._stores: dict[str, store_view.StoreView] = {}
        self._savers: dict[str, object] = {}

    def answer(self, address: str, question: Packet) -> Any:
        if question["kind"] in store_view.QUESTIONS:
            if address not in self._stores:
                self._stores[address] = store_view.StoreView(self._open(address, "store").store, {})
            return self._stores[address].answer(question)
        if address not in self._savers:
            self._savers[address] = self._open(address, None).checkpoints
        saver = self._savers[address]
        if not isinstance(saver, ReplayedCheckpoints):
            return [] if question["kind"] == "threads" else {"checkpoints": [], "writes": []}
        if question["kind"] == "threads":
            return [thread.thread_id for thread in saver.list_threads()]
        writes = sorted(saver.write_records(question["thread"]), key=lambda it: (it.checkpoint_id, it.task_id, it.idx))
        return {
            "checkpoints": list(map(_checkpoint, saver.checkpoint_records(question["thread"]))),
            "writes": [
                {"by": [it.checkpoint_id, it.task_id, it.task_path], "channel": it.channel, "blob": _blob(it)}
                for it in writes
            ],
        }

    def _open(self, address: str, store_table: str | None) -> Sources:
        """With no tables yet it is empty, as it would be after the program's `setup()`."""
        connection, label = Connection((address,), store_table=store_table), libpq.label(address)
        try:
            sources = self._on_search_path(connection)
        except (LoginError, CredentialError):
            raise
        except SourceError as error:
            self._tell(tr("The program's copy of PostgreSQL ({0}) starts empty: {1}").format(label, error))
            return Sources(connection, self._cancellation)
        self._tell(tr("The program reads PostgreSQL ({0}), and its writes go only to the recording.").format(label))
        return sources

    def _on_search_path(self, connection: Connection) -> Sources:
        """With no search path set, opening would look in other schemas too, which the program's own SQL never does."""
        try:
            sources = self._closing.enter_context(open_sources(connection, self._cancellation))
            if not sources.warnings or libpq.search_path(connection.sources[0]):
                return sources
        except ChoiceError:
            if libpq.search_path(connection.sources[0]):
                raise
        return self._closing.enter_context(open_sources(replace(connection, schema="public"), self._cancellation))


def _checkpoint(record: CheckpointRecord) -> Packet:
    body = record.content
    if not isinstance(body, Body):
        raise SourceError(tr("Checkpoint {0} of thread {1} can't be read.").format(record.id, record.thread_id))
    return {
        "ns": record.ns,
        "parent": record.parent_id,
        "metadata": record.metadata,
        "checkpoint": {
            "id": record.id,
            "ts": body.ts,
            "channel_versions": body.channels,
            "versions_seen": body.versions_seen or {},
        },
        "values": {name: value for name, value in body.values.items() if not isinstance(value, Blob)},
        "blobs": {name: _blob(value) for name, value in body.values.items() if isinstance(value, Blob)},
    }


def _blob(stored: Any) -> list[str]:
    return [stored.kind, base64.b64encode(stored.data or b"").decode()]
