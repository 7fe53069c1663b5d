"""The user that a run's metadata records, and the names by which a route's placeholders mean that user."""

from collections.abc import Mapping
from typing import Any

_SIGNED_IN = "langgraph_auth_user_id"
USER_KEYS = ("user_id", "userId", _SIGNED_IN, "user")


def user_of(metadata: Mapping[str, Any]) -> str | None:
    for key in USER_KEYS:
        if isinstance(user := metadata.get(key), str | int):
            return str(user)
    return None


def placeholder_value(name: str, values: Mapping[str, Any]) -> Any:
    """What fills `{name}`. A name for the user that has no value of its own takes another's."""
    if values.get(name) is not None or name not in USER_KEYS:
        return values.get(name)
    # The sandbox reads `server_info.user.identity` as {user}, and an Agent Server records it under this key.
    return (name == "user" and values.get(_SIGNED_IN)) or user_of(values)
