"""A real thread at one checkpoint, as the start of a scratch thread."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from inspector.model.language import tr
from inspector.model.messages import Message, ToolCall
from inspector.model.run.request import Fork
from inspector.model.run.script import Call, Identity
from inspector.model.secrets import CLASS_KEY, mask_values
from inspector.model.users import RunValues
from inspector.sandbox.planning.turns import Turn
from inspector.sources.protocols import Checkpoints

_LIBRARY_KEYS = ("source", "step", "parents", "writes", "run_id", "run_attempt", "thread_id", "assistant_id")
_LIBRARY_PREFIXES = ("lc_", "ls_", "langgraph_", "checkpoint_", "_")
_NOT_CARRIED = ("messages", "files", "jump_to", "hitl_edited_tool_calls")


@dataclass(frozen=True)
class Forked:
    """`seed.calls` were waiting at the checkpoint. `answered` are the ids of the calls before them."""

    seed: Turn
    checkpoint_id: str
    answered: frozenset[str | None]
    notices: tuple[str, ...]


def identity_of(checkpoints: Checkpoints, thread_id: str) -> Identity:
    """As far as the thread's metadata tells. A run's context isn't recorded, but agents often copy it there."""
    log = checkpoints.log(thread_id)
    ends = (it for it in (log.checkpoints[0], log.checkpoint(log.head)) if not RunValues(log).may_be_stale(it))
    metadata: Mapping[str, Any] = {name: value for checkpoint in ends for name, value in checkpoint.metadata.items()}
    masked = mask_values(metadata)
    context = {
        name: value
        for name, value in metadata.items()
        if isinstance(value, str | int | float) and masked[name] == value
        if name not in _LIBRARY_KEYS and not name.startswith(_LIBRARY_PREFIXES)
    }
    user, assistant = (str(metadata.get(name) or "") or None for name in ("langgraph_auth_user_id", "assistant_id"))
    return Identity(thread_id, context, user, assistant)


def read_fork(checkpoints: Checkpoints, fork: Fork, identity: Identity) -> Forked:
    state = checkpoints.state(fork.thread_id, fork.checkpoint_id)
    files = checkpoints.files(fork.thread_id, fork.checkpoint_id).files
    notices = [tr("The fork may be partial: {0}").format(problem.message) for problem in state.problems]
    answered = frozenset(message.tool_call_id for message in state.messages if message.role == "tool")
    last = next((message for message in reversed(state.messages) if message.role != "tool"), None)
    waiting = [call for call in last.tool_calls if call.id not in answered] if last else []
    messages = []
    for message in state.messages:
        calls = [call for call in message.tool_calls if message is not last or call not in waiting]
        if message.role in ("human", "ai", "system", "tool") and (calls or message is not last or not waiting):
            messages.append(_plain(message, calls))
    others = {name: value for name, value in state.values.items() if name not in _NOT_CARRIED}
    values = {name: value for name, value in others.items() if _is_plain(value)}
    if left := [*(others.keys() - values.keys()), *(path for path, file in files.items() if file.problem)]:
        notices.append(
            tr("The fork leaves out {0}, which can't be rebuilt from plain data.").format(", ".join(sorted(left)))
        )
    again = tuple(Call(call.name, call.args, parallel=True, id=call.id or uuid.uuid4().hex) for call in waiting)
    contents = {path: file.data for path, file in files.items() if not file.problem}
    return Forked(
        Turn(identity, again, tuple(messages), contents, values), state.checkpoint_id, answered, tuple(notices)
    )


def _plain(message: Message, calls: list[ToolCall]) -> dict[str, Any]:
    plain: dict[str, Any] = {"role": message.role, "content": message.text, "id": message.id or uuid.uuid4().hex}
    if message.role == "tool":
        status = "error" if message.status == "error" else "success"
        plain |= {"tool_call_id": message.tool_call_id or "", "name": message.name, "status": status}
    elif calls:
        plain["tool_calls"] = [{"id": call.id, "name": call.name, "args": dict(call.args)} for call in calls]
    return plain


def _is_plain(value: Any) -> bool:
    if isinstance(value, dict) and value.keys() == {"snapshot", "writes"}:
        return False  # Writes that only the graph's own reducer can combine.
    try:
        return f'"{CLASS_KEY}"' not in json.dumps(value)
    except (TypeError, ValueError):
        return False
