"""A client for OpenAI-compatible servers, since the agent's environment may have none and gets nothing installed."""

import json
import os
import urllib.error
import urllib.request
from collections.abc import Iterator
from typing import Any

from langchain_core.language_models.chat_models import BaseChatModel, generate_from_stream
from langchain_core.messages import AIMessageChunk, convert_to_openai_messages
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool

from .channel import GuestError, Packet
from .language import tr


class CompatibleModel(BaseChatModel):
    base_url: str
    model_name: str
    key_variable: str | None = None

    @property
    def _llm_type(self) -> str:
        return "openai-compatible"

    def bind_tools(self, tools: Any, **options: Any) -> Any:
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools])

    def _generate(self, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any) -> ChatResult:
        return generate_from_stream(self._stream(messages, stop, **options))

    def _stream(
        self, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Iterator[ChatGenerationChunk]:
        body = {"model": self.model_name, "messages": convert_to_openai_messages(messages), "stream": True}
        replies = self._post(body | ({"tools": options["tools"]} if options.get("tools") else {}))
        answered = False
        for reply in replies:
            if reply.get("error"):
                said = json.dumps(reply["error"])[:300]
                raise GuestError(tr("The model's server reported an error: {0}.").format(said))
            for choice in (reply.get("choices") or [])[:1]:
                answered = True
                yield _chunk(choice.get("delta") or choice.get("message") or {})
        if not answered:
            raise GuestError(tr("{0} sent no chat completion; check that the URL ends like /v1.").format(self.base_url))

    def _post(self, body: Packet) -> Iterator[Packet]:
        headers = {"Content-Type": "application/json"}
        if self.key_variable:
            headers["Authorization"] = f"Bearer {os.environ.get(self.key_variable, '')}"
        url = f"{self.base_url.rstrip('/')}/chat/completions"
        try:
            with urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)) as response:
                if response.headers.get_content_type() == "application/json":
                    yield json.load(response)
                    return
                for line in response:
                    if line.startswith(b"data:") and line[5:].strip() not in (b"", b"[DONE]"):
                        yield json.loads(line[5:])
        except urllib.error.HTTPError as error:
            said = " ".join(error.read(300).decode(errors="replace").split())
            raise GuestError(
                tr("{0} answered {1} ({2}); check the URL, model and key.").format(url, error.code, said)
            ) from None
        except OSError as error:
            raise GuestError(
                tr("There is no answer from {0}; check that the server is running.").format(url)
            ) from error


def _chunk(delta: Packet) -> ChatGenerationChunk:
    pieces = [
        tool_call_chunk(
            name=call.get("function", {}).get("name"),
            args=call.get("function", {}).get("arguments"),
            id=call.get("id"),
            index=call.get("index", position),
        )
        for position, call in enumerate(delta.get("tool_calls") or [])
    ]
    return ChatGenerationChunk(message=AIMessageChunk(content=delta.get("content") or "", tool_call_chunks=pieces))
