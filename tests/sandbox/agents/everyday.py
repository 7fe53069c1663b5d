"""An agent as users write them: its data in a folder beside its own, and tools that use pools and threads."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.memory import InMemoryStore

DATA = Path(__file__).resolve().parent.parent / "data"
store, pool = InMemoryStore(), ThreadPoolExecutor(1)


def in_pool(key: str) -> None:
    """Stores a fact from a pool that outlives the call."""
    pool.submit(store.put, ("facts",), key, {}).result()


def in_thread(key: str) -> None:
    """Stores a fact from a thread of its own."""
    thread = threading.Thread(target=store.put, args=(("facts",), key, {}))
    thread.start()
    thread.join()


def export() -> None:
    """Writes beside the workspace."""
    DATA.mkdir(exist_ok=True)
    (DATA / "export.txt").write_text("x")


def migrate(path: str) -> str:
    """Opens SQLite by its class."""
    try:
        sqlite3.Connection(path).execute("create table t(a)")
    except OSError as error:
        return str(error)
    return "done"


routes = {
    "/workspace/": FilesystemBackend(DATA / "ws", virtual_mode=True),
    "/mine/": StoreBackend(namespace=lambda runtime: (runtime.server_info.user.identity,)),
}
agent = create_deep_agent(
    "anthropic:never-called",
    [in_pool, in_thread, export, migrate],
    backend=CompositeBackend(StateBackend(), routes),
    checkpointer=SqliteSaver(sqlite3.connect(DATA / "checkpoints.sqlite", check_same_thread=False)),
    store=store,
)
