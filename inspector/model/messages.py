"""A conversation, in one shape for every release and language that wrote it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

REMOVE_ALL = "__remove_all__"  # the id of a `remove` message that clears the conversation
FAILURE_OPENINGS = ("Error", "Cannot write to", "Failed to write file")


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str | None
    name: str
    args: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Media:
    """A picture or other binary block of a message. If `offloaded`, its bytes are in a file named after `sha256`."""

    sha256: str
    mime_type: str
    offloaded: bool = False


@dataclass(frozen=True, slots=True)
class Message:
    """`role` is `human`, `ai`, `tool`, `system`, `remove`, or whatever else was stored."""

    role: str
    text: str
    id: str | None = None
    name: str | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    status: str | None = None
    invalid_calls: tuple[ToolCall, ...] = ()
    """Calls whose arguments were malformed or cut short. Of those, only a whole `file_path` is kept."""
    from_reviewer: bool = False
    """A person gave this result in the tool's place."""
    evicted_to: str | None = None
    """The file that holds the text of a person's message that was too long for the model."""
    media: tuple[Media, ...] = ()


def reports_failure(status: str | None, text: str) -> bool:
    """Through deepagents 0.5 a tool's failure has the status `success`, and only its text tells."""
    return status == "error" or text.startswith(FAILURE_OPENINGS)
