"""What a tool's result tells: how the call ended, and what really ran after a reviewer's edit."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from inspector.model.messages import Message, ToolCall, reports_failure
from inspector.model.writes import Outcome

EDIT_NOTICE = "Note: a human reviewer replaced"
_REFUSALS = ("User rejected", "Error: parallel file mutations", "Error: permission denied for")
_RAN_INSTEAD = re.compile(r" Executed instead: (\S+) with arguments (\{.*\})\.(?:\n\nTool response:\n|\Z)")
_SUCCESSES = {
    "write_file": re.compile(r"Updated file (/.*)"),
    "edit_file": re.compile(r"Successfully replaced \d+ instance\(s\) of the string in '(/.*)'"),
    "delete": re.compile(r"Deleted (/.*)"),
}


def outcome_of(message: Message, edited: bool = False) -> Outcome:
    """`edited` says that a reviewer may have changed the call, so that the result may open with any notice."""
    if message.from_reviewer:
        return "refused"
    text = message.text
    if text.startswith("Tool call ") and any(words in text for words in ("did not complete", "was cancelled")):
        return "not_run"
    text = without_notice(text, edited)
    if text.startswith(_REFUSALS):
        return "refused"
    return "error" if reports_failure(message.status, text) else "ok"


def without_notice(result: str, edited: bool = False) -> str:
    """The tool's own words."""
    if notice := _notice(result, edited):
        return result[notice.end() :]
    return result.partition("\n\n")[2].removeprefix("Tool response:\n") if result.startswith(EDIT_NOTICE) else result


def call_in_notice(call: ToolCall, result: str, edited: bool) -> ToolCall | None:
    """With `durability="exit"` a reviewer's edit has no write row, but the result's notice repeats it."""
    if notice := _notice(result, edited):
        with suppress(ValueError, RecursionError):
            return replace(call, name=notice[1], args=json.loads(notice[2]))
    return None


def path_in_result(tool: str, result: str) -> str | None:
    """The path that a file tool says it changed."""
    found = _SUCCESSES[tool].fullmatch(result) if tool in _SUCCESSES else None
    return found[1] if found else None


def _notice(result: str, edited: bool) -> re.Match[str] | None:
    """Any tool can return these words, so they count only after a review, or under the library's own notice."""
    return _RAN_INSTEAD.search(result) if edited or result.startswith(EDIT_NOTICE) else None
