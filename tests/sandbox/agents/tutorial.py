"""Agents as the tutorials wrote them for deepagents 0.4."""

from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.store.postgres import PostgresStore
from settings import POSTGRES, WORKSPACE

opening_store, opening_saver = PostgresStore.from_conn_string(POSTGRES), PostgresSaver.from_conn_string(POSTGRES)
store, saver = opening_store.__enter__(), opening_saver.__enter__()
store.setup()
saver.setup()


def make_backend(runtime):
    routes = {"/memories/": StoreBackend(runtime), "/workspace/": FilesystemBackend(WORKSPACE, virtual_mode=True)}
    return CompositeBackend(default=StateBackend(runtime), routes=routes)


agent = create_deep_agent(backend=make_backend, store=store, checkpointer=saver)
all_in_store = create_deep_agent(backend=StoreBackend, store=store, checkpointer=saver)
