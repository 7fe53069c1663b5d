"""The requests that a run's models got, exactly as the guest saw them."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from inspector.analysis.context.parts import message_parts
from inspector.analysis.conversation import masked_messages
from inspector.formats.messages import read_maker, read_message
from inspector.formats.plain import pretty_json
from inspector.model.context import ContextPart, ModelContext, PartKind, estimate_tokens
from inspector.model.secrets import MASK, mask_values
from inspector.sandbox.protocol import Packet

# How the blocks begin that deepagents adds to the system prompt.
_BLOCKS: dict[str, PartKind] = {"<agent_memory>": "memory", "## Skills System": "skill"}


class _Request(NamedTuple):
    thread_id: str
    packet: Packet


class ModelRequests:
    """In the order of their replies. Messages are kept once, however many requests repeat them."""

    def __init__(self) -> None:
        self._pieces: dict[str, Any] = {}
        self._requests: list[_Request] = []

    def __len__(self) -> int:
        return len(self._requests)

    def note(self, thread_id: str, packet: Packet) -> None:
        if packet["kind"] == "request":
            self._requests.append(_Request(thread_id, packet))
        else:
            self._pieces[packet["digest"]] = packet["value"]

    def behind(self, call_id: str | None) -> int:
        """The number of the request whose reply made the call, or else of the last."""
        numbers = reversed(range(len(self)))
        return next((it for it in numbers if call_id in self._requests[it].packet["calls"]), len(self) - 1)

    def body(self, number: int, *, reveal: bool = True) -> dict[str, Any]:
        """Unless `reveal`, secret arguments and what was read from a `.env` file are masked."""
        packet = self._requests[number].packet
        messages = [self._pieces[it] for it in packet["messages"]]
        if not reveal:
            masked = zip(messages, masked_messages(map(read_message, messages)), strict=True)
            messages = [mask_values(it) | ({"content": MASK} if shown.text == MASK else {}) for it, shown in masked]
        return {"messages": messages, "tools": self._pieces[packet["tools"]]}

    def context(self, number: int, *, reveal: bool) -> ModelContext:
        (thread_id, packet), body = self._requests[number], self.body(number)
        parts: list[ContextPart] = []
        if tools := body["tools"]:
            tokens = estimate_tokens(json.dumps(tools, ensure_ascii=False))
            parts.append(ContextPart("tools", "tools", pretty_json(tools), tokens))
        shown = message_parts([read_message(it) for it in body["messages"]], reveal=reveal)
        for message, part in zip(body["messages"], shown, strict=True):
            if part.role == "system":
                parts += _system_parts(message.get("content", ""))
            elif read_maker(message) == "summarization":
                parts.append(ContextPart("summary", "summary", part.text, part.tokens, part.role))
            else:
                parts.append(part)
        counted = packet["input_tokens"] if isinstance(packet["input_tokens"], int) else None
        return ModelContext(
            thread_id, None, tuple(parts), True, packet["subagent"], recorded_tokens=counted or None, exact=True
        )


def _system_parts(content: Any) -> Iterator[ContextPart]:
    for block in content if isinstance(content, list) else [content]:
        if text := read_message({"content": [block]}).text:
            kinds = [kind for opening, kind in _BLOCKS.items() if text.lstrip().startswith(opening)]
            yield ContextPart(kinds[0] if kinds else "system", "system", text, estimate_tokens(text), "system")
