"""Values spelled the way that each Store spells them, so that the agent reads an edit as one of its own."""

import base64
import json
from datetime import datetime
from decimal import Decimal
from typing import Any

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.text import as_text
from inspector.sources.sql.store import SqlStore


def expiry_value(moment: datetime) -> str:
    """With a space, never a T: SQLite compares these as text."""
    return moment.isoformat(" ", "microseconds")


def time_value(store: SqlStore, moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}" if store.database.dialect == "sqlite" else moment.isoformat()


def file_value(data: bytes, old: dict[str, Any], now: datetime, *, as_lines: bool) -> dict[str, Any]:
    """Fields other than the contents stay. deepagents before 0.5 reads only a list of lines."""
    value = {"created_at": now.isoformat(), **old, "modified_at": now.isoformat()}
    text = as_text(data)
    if text is None or old.get("encoding") == "base64":
        return value | {"content": base64.standard_b64encode(data).decode(), "encoding": "base64"}
    return value | ({"content": text.split("\n")} if as_lines else {"content": text, "encoding": "utf-8"})


def checked_json(data: bytes) -> str:
    """The text itself, so that no number is rounded on the way."""

    def refuse(constant: str) -> None:
        raise ValueError(tr("{0} is not a JSON value").format(constant))

    try:
        text = data.decode()
        value = json.loads(text, parse_constant=refuse)
        json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise BadInputError(tr("That is not valid JSON ({0}); correct it and try again.").format(error)) from None
    if not isinstance(value, dict):
        raise BadInputError(tr('A Store value must be a JSON object; wrap it like {"value": ...}.'))
    return text


def indented(raw: bytes) -> bytes:
    """Stored JSON laid out for editing, unless that would round a number."""
    try:
        laid_out = json.dumps(json.loads(raw), indent=2, ensure_ascii=False).encode() + b"\n"
        return laid_out if json.loads(laid_out, parse_float=Decimal) == json.loads(raw, parse_float=Decimal) else raw
    except (ValueError, ArithmeticError, RecursionError):
        return raw
