"""The deep agent that `agent_server.py` serves. It runs in the server's own environment.

The user's message is its script: a title, and on the next line a JSON list of steps, each a list of tool calls.
"""

import json
import os
from contextlib import asynccontextmanager

from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
from deepagents.middleware.summarization import SummarizationMiddleware
from langchain_core.language_models import BaseChatModel, FakeListChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.config import get_config
from langgraph.store.sqlite import AsyncSqliteStore


class ScriptedModel(BaseChatModel):
    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        asked = max(index for index, message in enumerate(messages) if message.type == "human")
        steps = json.loads(messages[asked].text.partition("\n")[2] or "[]")
        done = sum(message.type == "ai" for message in messages[asked:])
        calls = steps[done] if done < len(steps) else []
        if calls == "fail":
            raise ValueError("The model is down.")
        return ChatResult(generations=[ChatGeneration(message=AIMessage("" if calls else "Done.", tool_calls=calls))])


def make(**options):
    routes = {
        "/memories/": StoreBackend(namespace=lambda _: ("users", get_config()["configurable"]["user_id"], "memories")),
        "/workspace/": FilesystemBackend(os.environ["WORKSPACE"], virtual_mode=True),
    }
    subagents = [{"name": name, "description": name, "system_prompt": name} for name in ("researcher", "writer")]
    backend = CompositeBackend(default=StateBackend(), routes=routes)
    return create_deep_agent(ScriptedModel(), backend=backend, subagents=subagents, **options)


@asynccontextmanager
async def store_with_ttl():
    async with AsyncSqliteStore.from_conn_string("store.sqlite", ttl={"refresh_on_read": True}) as store:
        await store.setup()
        yield store


agent = make()
reviewed = make(interrupt_on={"write_file": True})
forgetful = create_deep_agent(
    ScriptedModel(),
    middleware=[
        SummarizationMiddleware(
            FakeListChatModel(responses=["In short."]),
            backend=FilesystemBackend(os.environ["WORKSPACE"], virtual_mode=True),
            trigger=("messages", 3),
            keep=("messages", 1),
        )
    ],
)
