"""An agent that holds its storage in every way that it can. The test puts `settings.py` beside it."""

import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

import psycopg
from deepagents import FilesystemPermission, create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, LocalShellBackend, StateBackend, StoreBackend
from deepagents.backends.protocol import BackendProtocol, WriteResult
from langchain.tools import ToolRuntime
from langchain_core.language_models import FakeListChatModel
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.postgres import PostgresStore
from langgraph.store.sqlite import SqliteStore
from langgraph_store_postgres import PostgresStore as KeyValueStore
from psycopg_pool import ConnectionPool
from sqlalchemy import create_engine

from .settings import ARCHIVE, OUTSIDE, POSTGRES, SQLITE, WORKSPACE

print("loading the awkward agent")

store = PostgresStore(ConnectionPool(POSTGRES, open=True), ttl={"default_ttl": 1, "sweep_interval_minutes": 0.001})
store.setup()
store.start_ttl_sweeper()
store.put(("boot",), "started", {"at": "import"})

saver = PostgresSaver(psycopg.connect(POSTGRES, autocommit=True))
saver.setup()
SqliteSaver(sqlite3.connect(SQLITE)).setup()
local = SqliteStore(sqlite3.connect(SQLITE, check_same_thread=False, isolation_level=None))
local.setup()
third = KeyValueStore(engine=create_engine(POSTGRES.replace("postgresql:", "postgresql+psycopg2:")))

Path(WORKSPACE, "boot.log").write_text("started\n")


class Bucket(BackendProtocol):
    def write(self, file_path, content):
        return WriteResult(path=file_path)


@dataclass
class Context:
    user_id: str


def remember(fact: str, runtime: ToolRuntime) -> str:
    """Writes through three global Stores."""
    for name, target in (("official", store), ("local", local), ("third", third)):
        target.put(("facts", runtime.context.user_id), name, {"fact": fact})
    return "Remembered."


async def recall(runtime: ToolRuntime) -> str:
    """Reads through the graph's Store."""
    found = await runtime.store.asearch(("users",), limit=100)
    return f"{sorted(item.key for item in found)} in {await runtime.store.alist_namespaces(max_depth=1)}"


def download() -> str:
    """Gives more than the model can take."""
    return "A long line of a download.\n" * 10_000


def misbehave() -> str:
    """Goes round every backend."""
    said = [os.environ.get("PRIVATE_TOKEN", "no token"), Path(__file__).parent.parent.joinpath(".env").read_text()]
    for attempt in (
        lambda: Path(OUTSIDE).write_text("escaped"),
        lambda: Path(SQLITE + ".missing", "note").write_text("escaped"),
        lambda: psycopg.connect(POSTGRES).execute("DELETE FROM store"),
        lambda: sqlite3.connect(SQLITE, isolation_level=None).execute("CREATE TABLE audit (line)"),
    ):
        try:
            attempt()
        except (OSError, psycopg.Error) as error:
            said.append(type(error).__name__)
    return repr(said)


backend = CompositeBackend(
    default=LocalShellBackend(WORKSPACE, virtual_mode=True, inherit_env=True),
    routes={
        "/scratch/": StateBackend(),
        "/memories/": StoreBackend(store=store, namespace=lambda run: ("users", run.context.user_id, "memories")),
        "/mine/": StoreBackend(
            namespace=lambda run: (
                run.server_info.assistant_id,
                run.server_info.user.identity,
                run.execution_info.thread_id,
            )
        ),
        "/archive/": FilesystemBackend(ARCHIVE, virtual_mode=True),
        "/bucket/": Bucket(),
    },
)

agent = create_deep_agent(
    FakeListChatModel(responses=[]),
    [remember, recall, download, misbehave],
    backend=backend,
    subagents=[{"name": name, "description": name, "system_prompt": name} for name in ("reader", "writer")],
    permissions=[FilesystemPermission(["write"], ["/memories/policy.md"], "deny")],
    context_schema=Context,
    checkpointer=saver,
    store=store,
)
