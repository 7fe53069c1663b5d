"""Messages, from every shape in which they are stored or passed as input."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from inspector.formats.files import split_overwrite
from inspector.formats.media import read_media
from inspector.model.messages import REMOVE_ALL, Message, ToolCall
from inspector.model.secrets import CLASS_KEY
from inspector.model.text import one_line

_ROLES = {"user": "human", "assistant": "ai", "developer": "system"}
_FILE_PATH = re.compile(r'"file_path"\s*:\s*("(?:[^"\\]|\\.)*")')


def read_message(value: Any) -> Message:
    fields, class_name = _fields(value)
    role = _string(fields.get("role")) or _string(fields.get("type")) or class_name or "unknown"
    role = role.lower().removesuffix("chunk").removesuffix("message")
    content, calls, invalid = fields.get("content"), fields.get("tool_calls"), fields.get("invalid_tool_calls")
    extras = fields.get("additional_kwargs")
    extras = extras if isinstance(extras, dict) else {}
    return Message(
        role=_ROLES.get(role, role),
        text=_text(content),
        id=_string(fields.get("id")),
        name=_string(fields.get("name")),
        tool_calls=tuple(read_call(call) for call in calls if isinstance(call, dict)) if type(calls) is list else (),
        tool_call_id=_string(fields.get("tool_call_id")),
        status=_string(fields.get("status")),
        invalid_calls=tuple(map(_invalid_call, invalid)) if invalid and type(invalid) is list else (),
        from_reviewer=extras.get("lc_source") == "hitl_interrupt_decision",
        evicted_to=_string(extras.get("lc_evicted_to")),
        media=read_media(content) if type(content) is list else (),
    )


def read_maker(value: Any) -> str | None:
    """Which part of the library made the message, such as `summarization`."""
    extras = _fields(value)[0].get("additional_kwargs")
    return _string(extras.get("lc_source")) if isinstance(extras, dict) else None


def read_input_tokens(value: Any) -> int | None:
    """The provider's count of the request that this message is the reply to."""
    usage = _fields(value)[0].get("usage_metadata")
    tokens = usage.get("input_tokens") if isinstance(usage, dict) else None
    return tokens if type(tokens) is int and tokens > 0 else None


def read_call(call: dict[str, Any]) -> ToolCall:
    args = call.get("args")
    return ToolCall(_string(call.get("id")), _string(call.get("name")) or "", args if isinstance(args, dict) else {})


def read_reviewed_call(interrupts: Any, answers: Any) -> ToolCall | None:
    """The call that a reviewer put in another's place, from a task's pause and resume in `per_call` mode."""
    pauses = (it.get("value") for it in as_list(interrupts) if isinstance(it, dict))
    asked = next((it for it in pauses if isinstance(it, dict) and it.get("type") == "tool_approval"), None)
    for answer in as_list(answers) if asked else ():
        edit = answer.get("edited_action") if isinstance(answer, dict) and answer.get("type") == "edit" else None
        if asked and isinstance(edit, dict):
            return read_call({"name": asked.get("name"), **edit, "id": asked.get("tool_call_id")})
    return None


def as_list(value: Any) -> list[Any]:
    """The messages in one write: a list of them, or a single one."""
    if value is None:
        return []
    return value if isinstance(value, list) and not _is_pair(value) else [value]


def reduce_messages(start: Any, writes: Iterable[Any]) -> list[Any]:
    """Apply writes to stored messages as LangGraph does: append, replace by id, or remove."""
    kept: dict[object, Any] = {}

    def add(values: Any) -> None:
        for value in as_list(values):
            fields, class_name = _fields(value)
            message_id = _string(fields.get("id"))
            if fields.get("type") != "remove" and class_name != "RemoveMessage":
                kept[message_id or object()] = value
            elif message_id == REMOVE_ALL:
                kept.clear()
            else:
                kept.pop(message_id, None)

    add(start)
    for write in writes:
        replaces, values = split_overwrite(write)
        if replaces:
            kept.clear()
        add(values)
    return list(kept.values())


def title_of(value: Any) -> str | None:
    """A thread's title: its first message from a person, or else its first with any text."""
    messages = [message for message in map(read_message, as_list(split_overwrite(value)[1])) if message.text.strip()]
    first = next((message for message in messages if message.role == "human"), messages[0] if messages else None)
    return one_line(first.text, 120) if first else None


def _invalid_call(call: Any) -> ToolCall:
    fields = call if isinstance(call, dict) else {}
    args = {}
    if found := _FILE_PATH.search(_string(fields.get("args")) or ""):
        with suppress(ValueError):
            args["file_path"] = json.loads(found[1])
    return read_call({**fields, "args": args})


def _is_pair(value: list[Any]) -> bool:
    """`("user", "Hello")`, which msgpack turns into a list."""
    return len(value) == 2 and value[0] in ("user", "human", "assistant", "ai", "system", "developer")


def _fields(value: Any) -> tuple[dict[str, Any], str | None]:
    if isinstance(value, list) and _is_pair(value):
        return {"role": value[0], "content": value[1]}, None
    if not isinstance(value, dict):
        return {"role": "human" if isinstance(value, str) else "unknown", "content": value}, None
    path, kwargs = value.get("id"), value.get("kwargs")
    if "lc" in value and isinstance(kwargs, dict) and isinstance(path, list) and path:
        return kwargs, str(path[-1])
    return value, str(value.get(CLASS_KEY, "")).rpartition(".")[2] or None


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(_block_text(block) for block in content)
    return content if isinstance(content, str) else "" if content is None else str(content)


def _block_text(block: Any) -> str:
    if not isinstance(block, dict):
        return str(block)
    text = block.get("text")
    return text if isinstance(text, str) else f"[{block.get('type', 'block')}]"


def _string(value: Any) -> str | None:
    return value if isinstance(value, str) and value else None
