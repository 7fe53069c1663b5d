"""Installs every hook, before any of the agent's code is imported.

A recorded program uses some of these modules too, and may never load LangGraph, so this one imports it late.
"""

import os
import sqlite3
from typing import Any

from ..channel import Packet, host


def install(start: Packet) -> Any:
    """Returns the scratch checkpointer."""
    from . import backends, calls, databases, file_writes, models, network, node_calls, savers, selftest, stores

    saver, changes = _scratch_saver(start["saver_file"]), _scratch_store(start["store_file"])
    overlay = stores.StoreOverlay(changes.batch, host.ask)
    calls.install()
    node_calls.install()
    savers.install(saver)
    stores.install(overlay)
    backends.install(start["moved"], start["mirror"])
    models.install(start["model"])
    selftest.run(saver, overlay)
    if start["agent"] and start["keep"]:
        _keep(start, overlay)
    network.install(start["gateway"], confined=start["confined"])
    if start["agent"]:
        databases.install(os.path.join(start["private"], "databases"))
    if start["agent"] and start["moved"]:
        file_writes.lead_to_copies(start["mirror"], start["writable"])
    file_writes.install(start["writable"], confined=start["confined"])
    return saver


def _keep(start: Packet, overlay: Any) -> None:
    """The user's agent runs on storage in memory, so what is to be kept is copied as it is written."""
    from ..kept import KeptStorage
    from . import savers

    kept = KeptStorage(start["private"], start["secrets"])
    kept.create()
    savers.copies.append(kept)
    overlay.on_put.append(lambda namespace, key, _before, after: kept.put_item(namespace, key, after))


def _scratch_saver(path: str | None) -> Any:
    from langgraph.checkpoint.memory import InMemorySaver

    from . import savers

    if path is None:
        return savers.watched(InMemorySaver)()
    from langgraph.checkpoint.sqlite import SqliteSaver

    saver = savers.watched(SqliteSaver)(sqlite3.connect(path, check_same_thread=False))
    saver.setup()
    return saver


def _scratch_store(path: str | None) -> Any:
    from langgraph.store.memory import InMemoryStore

    if path is None:
        return InMemoryStore()
    from langgraph.store.sqlite import SqliteStore

    store = SqliteStore(sqlite3.connect(path, check_same_thread=False, isolation_level=None))
    store.setup()
    return store
