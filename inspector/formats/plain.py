"""Decoded values as strict JSON."""

import base64
import json
import math
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from inspector.model.secrets import CLASS_KEY


def jsonable(value: Any) -> Any:
    """A copy that `json.dumps` takes, and that any JSON parser reads back."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {key if isinstance(key, str) else str(key): jsonable(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(entry) for entry in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, bytes):
        return {CLASS_KEY: "bytes", "base64": base64.b64encode(value).decode()}
    return value.isoformat() if isinstance(value, datetime) else str(value)


def pretty_json(value: Any) -> str:
    return json.dumps(jsonable(value), indent=2, ensure_ascii=False)
