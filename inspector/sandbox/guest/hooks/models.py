"""Decides who answers for the model: the script, the agent's own model, or one that the user chose."""

import importlib.util
import os
from collections import deque
from functools import cache, reduce
from typing import Any
from urllib.parse import urlsplit

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from ..channel import GuestError, Packet, host
from ..language import tr
from ..openai_client import CompatibleModel
from . import calls, node_calls, requests

try:
    from langchain.agents.middleware.types import ModelRequest

    HAS_LANGCHAIN = True
except ImportError:  # A graph that is built by hand needs only LangGraph.
    HAS_LANGCHAIN = False

_DONE = "Done."
_OPENAI = "https://api.openai.com/v1"
_URL_ATTRIBUTES = (
    "root_client.base_url",
    "_client.base_url",
    "client._api_client._http_options.base_url",
    "_client._client.base_url",
    "client._client.base_url",
    "base_url",
    "endpoint",
)


class ModelChooser:
    """Which model answers in the current turn, and what the scripted one has left to play."""

    def __init__(self) -> None:
        self.choice: Packet = {}
        self.real = False
        self.steps: dict[str | None, deque[list[Packet]]] = {}
        """The messages still to play, by the `task` call whose subagent plays them."""

    def begin(self, steps: list[list[Packet]], *, real: bool) -> None:
        self.real, self.steps = real, {None: deque(steps)}
        calls.recorded_results.clear()
        calls.for_nodes.clear()
        node_calls.agent_loops.clear()

    def next_step(self) -> list[Packet]:
        """What belongs to a call is set up only as it is made, since some models use the same ids over again."""
        waiting = self.steps.get(calls.current_key())
        step = waiting.popleft() if waiting else []
        for call in step:
            key = calls.key_of(call["id"], calls.current.get())
            self.steps[key], calls.recorded_results[key] = deque(call.get("steps", ())), call.get("recorded")
        return step

    def model_for(self, own: Any) -> Any:
        if not self.real or self.steps.get(calls.current_key()):
            return ScriptedModel()
        if self.choice.get("name") or self.choice.get("url"):
            return _chosen(self.choice["name"], self.choice["url"], self.choice["key_variable"])
        return own


chooser = ModelChooser()


class ScriptedModel(BaseChatModel):
    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Any, **options: Any) -> Any:
        return self.bind(playing=True, tools=list(tools))

    def _generate(self, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any) -> ChatResult:
        """Only an agent's model has tools bound. Summaries and the like get a fixed text."""
        step = chooser.next_step() if options.get("playing") else []
        made = [{"id": call["id"], "name": call["tool"], "args": call["args"]} for call in step]
        text = "" if made else _DONE if options.get("playing") else "(The sandbox's scripted model wrote no text.)"
        return ChatResult(generations=[ChatGeneration(message=AIMessage(text, tool_calls=made))])


class ReplyStreamer(BaseCallbackHandler):
    """Streams a real model's words to the host."""

    run_inline = True

    def __init__(self) -> None:
        self._streamed: set[Any] = set()
        self._silent: set[Any] = set()

    def on_chat_model_start(self, serialized: Any, messages: Any, *, run_id: Any, **options: Any) -> None:
        if (options.get("metadata") or {}).get("lc_source") == "summarization":
            self._silent.add(run_id)

    def on_llm_new_token(self, token: Any, *, run_id: Any, chunk: Any = None, **options: Any) -> None:
        self._streamed.add(run_id)
        self._say(run_id, calls.text_of(chunk.message) if hasattr(chunk, "message") else str(token))

    def on_llm_end(self, response: Any, *, run_id: Any, **options: Any) -> None:
        if run_id not in self._streamed:
            self._say(run_id, response.generations[0][0].text)

    def _say(self, run_id: Any, text: str) -> None:
        if text and run_id not in self._silent:
            subagent = calls.subagent_of(calls.current.get())
            host.send("said", message_id=str(run_id), text=text, subagent=subagent)


def install(choice: Packet) -> None:
    chooser.choice = choice
    model: Any = BaseChatModel
    should_stream = model._should_stream
    generate, agenerate = model._generate_with_cache, model._agenerate_with_cache

    def with_chosen_model(self: Any, *args: Any, **options: Any) -> None:
        init(self, *args, **options)
        node_calls.agent_loops.add(calls.task_id())
        object.__setattr__(self, "model", chooser.model_for(self.model))
        if isinstance(self.model, ScriptedModel):
            object.__setattr__(self, "response_format", None)  # A script has no structured answer to give.

    def prepared(own: Any, options: Packet) -> tuple[Any, Packet]:
        """Catches the models that middleware and tools call by themselves."""
        answering = own if isinstance(own, ScriptedModel) else chooser.model_for(own)
        if answering is not own:
            playing = {"playing": True} if options.get("tools") and isinstance(answering, ScriptedModel) else {}
            options = {"run_manager": options.get("run_manager"), **playing}
        if not isinstance(answering, ScriptedModel):
            _reach(answering)
        return answering, options

    def generate_with_chosen(self: Any, messages: Any, **options: Any) -> Any:
        with requests.watching(messages, options.get("tools")) as replies:
            answering, options = prepared(self, options)
            replies.append(generate(answering, messages, **options))
        node_calls.note_reply(replies[0])
        return replies[0]

    async def agenerate_with_chosen(self: Any, messages: Any, **options: Any) -> Any:
        with requests.watching(messages, options.get("tools")) as replies:
            answering, options = prepared(self, options)
            replies.append(await agenerate(answering, messages, **options))
        node_calls.note_reply(replies[0])
        return replies[0]

    def streams(self: Any, **options: Any) -> bool:
        """A direct `stream()` has no run manager. Saying no sends it through `invoke`, and so through the above."""
        return options.get("run_manager") is not None and bool(should_stream(self, **{"stream": True} | options))

    if HAS_LANGCHAIN:
        request: Any = ModelRequest
        init, request.__init__ = request.__init__, with_chosen_model
    model._generate_with_cache, model._agenerate_with_cache = generate_with_chosen, agenerate_with_chosen
    model._should_stream = streams


def _reach(model: Any) -> None:
    for dotted in _URL_ATTRIBUTES:
        url = str(reduce(lambda held, name: getattr(held, name, None), dotted.split("."), model))
        if url.startswith(("http://", "https://")):
            _allow(url)
            return
    notice = tr("{0} names no address, so it gets no network; give a URL if it needs one.")
    host.send("notice", message=notice.format(type(model).__name__))


@cache
def _allow(url: str) -> None:
    parts = urlsplit(url)
    host.ask("endpoint", url=f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}")


@cache
def _chosen(name: str | None, url: str | None, key_variable: str | None) -> Any:
    if url:
        return CompatibleModel(base_url=url, model_name=name or "default", key_variable=key_variable)
    assert name is not None
    if name.startswith("openai:") and not importlib.util.find_spec("langchain_openai"):
        url = os.environ.get("OPENAI_BASE_URL", _OPENAI)
        return CompatibleModel(base_url=url, model_name=name.partition(":")[2], key_variable="OPENAI_API_KEY")
    try:
        from langchain.chat_models import init_chat_model

        return init_chat_model(name)
    except (ImportError, ValueError) as error:
        said = str(error).partition("\n")[0].rstrip(".")
        raise GuestError(
            tr("The model {0!r} can't be made ({1}); check it, or give a URL.").format(name, said)
        ) from error
