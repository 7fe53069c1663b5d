"""A turn: one invocation of the agent, with what its model is to say."""

import base64
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from inspector.model.run.script import Call, Identity
from inspector.sandbox.protocol import Packet

_SCRIPTED_PROMPT = "Make the scripted calls."


@dataclass(frozen=True)
class Turn:
    """`files` and `values` go into the state first. With `real`, a real model takes over when the calls run out."""

    identity: Identity
    calls: tuple[Call, ...] = ()
    messages: tuple[Packet, ...] = ()
    files: Mapping[str, bytes | None] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)
    real: bool = False
    restart: bool = False

    def command(self) -> Packet:
        return {
            "kind": "turn",
            "identity": identity_message(self.identity),
            "steps": self._steps(self.calls),
            "messages": self.messages,
            "files": {
                path: data if data is None else base64.b64encode(data).decode() for path, data in self.files.items()
            },
            "values": self.values,
            "real": self.real,
        }

    def _steps(self, calls: Sequence[Call]) -> list[list[Packet]]:
        steps: list[list[Packet]] = []
        for call in calls:
            if not (call.parallel and steps):
                steps.append([])
            made = {"id": call.id, "tool": call.tool, "args": dict(call.arguments), "steps": self._steps(call.calls)}
            steps[-1].append(made | {"recorded": call.recorded})
        return steps

    def after(self, seed: "Turn") -> "Turn":
        return replace(
            self, messages=seed.messages + self.messages, files={**seed.files, **self.files}, values=seed.values
        )


def identity_message(identity: Identity) -> Packet:
    names = {name: getattr(identity, name) for name in ("thread", "user", "assistant_id")}
    return names | {"context": dict(identity.context), "values": identity.values}


def human(text: str) -> tuple[Packet, ...]:
    return ({"role": "human", "content": text},)


def scripted_turns(calls: Iterable[Call], base: Identity, numbers: Iterator[int]) -> list[Turn]:
    """Neighbouring calls for the same thread and user share a turn."""
    turns: list[Turn] = []
    for call in (_numbered(call, numbers) for call in calls):
        identity = call.identity.over(turns[-1].identity if call.parallel and turns else base)
        if turns and turns[-1].identity == identity and not call.restart:
            turns[-1] = replace(turns[-1], calls=(*turns[-1].calls, call))
        else:
            turns.append(Turn(identity, (call,), human(_SCRIPTED_PROMPT), restart=call.restart))
    return turns


def with_subagents(calls: Iterable[Call]) -> Iterator[Call]:
    return itertools.chain.from_iterable((call, *with_subagents(call.calls)) for call in calls)


def _numbered(call: Call, numbers: Iterator[int]) -> Call:
    call_id = call.id or f"sandbox_{next(numbers)}"
    defaults = {"description": "Scripted work.", "subagent_type": "general-purpose"} if call.tool == "task" else {}
    calls = tuple(_numbered(inner, numbers) for inner in call.calls)
    return replace(call, id=call_id, arguments={**defaults, **call.arguments}, calls=calls)
