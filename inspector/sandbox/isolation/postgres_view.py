"""A recorded program's reads of the PostgreSQL databases that it names. The host makes them, read-only."""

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
from inspector.sources.protocols import Checkpoints
from inspector.sources.stored_thread import stored_thread


class PostgresViews:
    def __init__(self, cancellation: Cancellation, closing: ExitStack, tell: Callable[[str], None]) -> None:
        self._cancellation, self._closing, self._tell = cancellation, closing, tell
        self._stores: dict[str, store_view.StoreView] = {}
        self._savers: dict[str, Checkpoints | None] = {}

    def answer(self, address: str, question: Packet) -> Any:
        if question["kind"] in store_view.QUESTIONS:
            if address not in self._stores:
                self._stores[address] = store_view.StoreView(self._open(address, "store").store, {})
            return self._stores[address].answer(question)
        if address not in self._savers:
            self._savers[address] = self._open(address, None).checkpoints
        saver = self._savers[address]
        if question["kind"] == "threads":
            return [thread.thread_id for thread in saver.threads().rows] if saver else []
        return stored_thread(saver, question["thread"])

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
