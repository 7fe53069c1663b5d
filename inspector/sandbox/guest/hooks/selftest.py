"""Proves at each start that the hooks work, since several of them sit on private parts of the libraries."""

import asyncio
import importlib
import operator
from typing import Annotated, Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.store.base import BaseStore
from langgraph.types import Command

from ..channel import GuestError, Packet, host
from ..language import tr
from .backends import HAS_DEEPAGENTS
from .models import HAS_LANGCHAIN, chooser
from .stores import StoreOverlay

_NAME = "self-test"


def run(saver: Any, overlay: StoreOverlay) -> None:
    """Runs a tiny agent whose own model, saver and Store all fail if they are reached."""

    def unhooked(*_args: Any, **_options: Any) -> Any:
        raise AssertionError("a call got past the hooks")

    model = type("Model", (BaseChatModel,), {"_generate": unhooked, "_llm_type": property(lambda _: _NAME)})()
    store = type("Store", (BaseStore,), dict.fromkeys(("batch", "abatch", "put"), unhooked))()
    own_saver = type("Saver", (BaseCheckpointSaver,), dict.fromkeys(("get_tuple", "aget_tuple", "put"), unhooked))()

    @tool
    def probe() -> Any:
        """Writes to the Store and the state."""
        model.invoke(_NAME)
        store.put((_NAME,), _NAME, {"content": ""})
        update = {"files": {f"/{_NAME}": {"content": ""}}, "messages": [ToolMessage("", tool_call_id=_NAME)]}
        return Command(update=update)

    graph = _agent(model, probe, own_saver)
    given = {"messages": [("user", _NAME)]}
    for way in ("sync", "async") if _has_async(saver) else ("sync",):
        seen: list[Packet] = []
        config = {"configurable": {"thread_id": f"{_NAME}-{way}"}, "max_concurrency": 1}
        host.diverted = seen.append
        try:
            chooser.begin([[{"id": _NAME, "tool": "probe", "args": {}}]], real=False)
            asyncio.run(graph.ainvoke(given, config)) if way == "async" else graph.invoke(given, config)
        finally:
            host.diverted = None
        overlay.forget((_NAME,), _NAME)
        saver.delete_thread(f"{_NAME}-{way}")
        tied = {message["kind"] for message in seen if message.get("call") == _NAME}
        if missing := {"proposed", "began", "store", "ended", "state"} - tied:
            raise GuestError(
                tr(
                    "The sandbox's self-test saw no {0} {1} event with these library releases, so the run was"
                    " refused; update Memory Inspector."
                ).format(way, tr(" or ").join(sorted(missing)))
            )


class _State(MessagesState):
    files: Annotated[dict[str, Any], operator.or_]


def _agent(model: Any, probe: Any, saver: Any) -> Any:
    """Built from the highest of the libraries that the agent's environment has."""
    state: Any = _State
    if HAS_DEEPAGENTS:
        state = importlib.import_module("deepagents.middleware.filesystem").FilesystemState
    if HAS_LANGCHAIN:
        from langchain.agents import create_agent

        return create_agent(model, [probe], state_schema=state, checkpointer=saver)
    builder = StateGraph(state).add_node("tools", ToolNode([probe]))
    builder.add_node("model", lambda state: {"messages": [model.bind(tools=[probe]).invoke(state["messages"])]})
    builder.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return builder.compile(checkpointer=saver)


def _has_async(saver: Any) -> bool:
    """Only the built-in agent can have a SQLite saver, and it runs synchronously."""
    return not hasattr(saver, "conn")
