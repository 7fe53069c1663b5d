"""The demo's agent: a real `create_deep_agent`, whose chat model reads from a script."""

import random
import string
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clock import Clock
from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.types import Command
from texts import changelog

_SECONDS_PER_REPLY = 6
_DAY_IN_MINUTES = 24 * 60
_ids = random.Random(1842)


@dataclass(frozen=True)
class Call:
    tool: str
    args: dict[str, Any]
    steps: Sequence["Step"] = ()  # what the subagent of a `task` call does


# Text is what the model says: with the next call or, at the end, as its answer. A list is one parallel step.
Step = str | Call | list[Call]


def write(path: str, content: str) -> Call:
    return Call("write_file", {"file_path": path, "content": content})


def edit(path: str, old: str, new: str) -> Call:
    return Call("edit_file", {"file_path": path, "old_string": old, "new_string": new})


def read(path: str) -> Call:
    return Call("read_file", {"file_path": path})


def delete(path: str) -> Call:
    return Call("delete", {"file_path": path})


def fetch(url: str) -> Call:
    return Call("fetch_page", {"url": url})


def task(name: str, description: str, *steps: Step) -> Call:
    return Call("task", {"description": description, "subagent_type": name}, steps)


@tool
def fetch_page(url: str) -> str:
    """Fetch a web page as text."""
    if "changelog" in url:
        return changelog()
    raise TimeoutError(f"{url} did not answer within 30 seconds")


class ScriptedModel(BaseChatModel):
    """Finds its place from the conversation, so forks and parallel subagents need no state."""

    replies: dict[str, list[AIMessage]]
    clock: Any
    ids: Any

    def teach(self, prompt: str, steps: Sequence[Step]) -> None:
        replies, text = [], ""
        for step in steps:
            if isinstance(step, str):
                text = step
                continue
            calls = step if isinstance(step, list) else [step]
            replies.append(AIMessage(text, tool_calls=[self._call(call) for call in calls]))
            text = ""
        self.replies[prompt] = [*replies, AIMessage(text)]

    def _call(self, call: Call) -> dict[str, Any]:
        if call.steps:
            self.teach(call.args["description"], call.steps)
        return {
            "name": call.tool,
            "args": call.args,
            "id": "call_" + "".join(self.ids.choices(string.ascii_letters, k=8)),
        }

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Any, **kwargs: Any) -> "ScriptedModel":
        return self

    def _generate(self, messages: Any, stop: Any = None, run_manager: Any = None, **kwargs: Any) -> ChatResult:
        self.clock.wait(_SECONDS_PER_REPLY)
        asked = max(index for index, message in enumerate(messages) if message.type == "human")
        answered = sum(message.type == "ai" for message in messages[asked:])
        return ChatResult(generations=[ChatGeneration(message=self.replies[messages[asked].text][answered])])


@dataclass
class Context:
    user_id: str


class Stage:
    """`routes` maps a prefix to `state`, `disk` or `store:NAMESPACE`."""

    def __init__(self, saver: Any, store: Any, workspace: Path, routes: dict[str, str]) -> None:
        self.saver, self.store = saver, store
        self.workspace = workspace
        self.clock = Clock(store.conn, workspace)
        self._model = ScriptedModel(replies={}, clock=self.clock, ids=_ids)
        self._thread_id = self._user_id = ""
        backends = {prefix: self._backend(target) for prefix, target in routes.items()}
        self._agent = create_deep_agent(
            self._model,
            tools=[fetch_page],
            system_prompt="You are a research assistant. Keep what you learn about the user in /memories/.",
            backend=CompositeBackend(default=backends.pop("/"), routes=backends),
            memory=["/memories/preferences.md"],
            subagents=[
                {"name": "researcher", "description": "Gathers facts.", "system_prompt": "Take notes with sources."},
                {"name": "editor", "description": "Tightens a draft.", "system_prompt": "Cut what adds nothing."},
            ],
            interrupt_on={"delete": True},
            context_schema=Context,
            checkpointer=saver,
            store=store,
        )

    def new_thread(self, user_id: str, **ago: float) -> None:
        self._thread_id, self._user_id = str(uuid.UUID(int=_ids.getrandbits(128), version=4)), user_id
        self.clock.go_to(**ago)

    def ask(
        self,
        prompt: str,
        *steps: Step,
        at: str | None = None,
        files: dict[str, Any] | None = None,
        approve: bool = False,
    ) -> str:
        """One turn, from the thread's end or from the checkpoint `at`. Returns the checkpoint that it ends on.

        A `delete` waits for a reviewer, unless there is one to `approve` it.
        """
        self._model.teach(prompt, steps)
        thread = {"thread_id": self._thread_id, "checkpoint_ns": ""}
        self._agent.invoke(
            {"messages": [{"role": "user", "content": prompt}], **({"files": files} if files else {})},
            {"configurable": {**thread, "user_id": self._user_id, **({"checkpoint_id": at} if at else {})}},
            context=Context(self._user_id),
            durability="sync",
        )
        if approve:
            self._agent.invoke(
                Command(resume={"decisions": [{"type": "approve"}]}),
                {"configurable": {**thread, "user_id": self._user_id}},
                context=Context(self._user_id),
                durability="sync",
            )
        self.clock.wait(20)
        return self._agent.checkpointer.get_tuple({"configurable": thread}).checkpoint["id"]

    def remember(self, kind: str, key: str, *, days: float | None, **value: Any) -> None:
        """What the application around the agent saves by itself, for that many days."""
        ttl = days and days * _DAY_IN_MINUTES
        self.store.put(("users", self._user_id, kind), key, value, ttl=ttl)

    def _backend(self, target: str) -> Any:
        place, _, namespace = target.partition(":")
        if place == "store":
            return StoreBackend(namespace=lambda run: tuple(namespace.format(user_id=run.context.user_id).split(".")))
        return FilesystemBackend(self.workspace, virtual_mode=True) if place == "disk" else StateBackend()
