"""Whose a namespace is."""

import re
from collections.abc import Set

from inspector.model.store import Namespace

_USER_PREFIX = re.compile(r"(?:users?|usr|u)[-_:=]", re.IGNORECASE)
_USER_FOLDERS = ("user", "users")


def names_in(namespace: Namespace) -> set[str]:
    """The labels, and the ids within those like `user-42`."""
    return {*namespace, *(label[found.end() :] for label in namespace if (found := _USER_PREFIX.match(label)))}


def belongs_to_another(namespace: Namespace, user: str | None, users: Set[str]) -> bool:
    names = names_in(namespace)
    return user is not None and user not in names and not users.isdisjoint(names)


def looks_personal(namespace: Namespace) -> bool:
    return any(it.lower() in _USER_FOLDERS for it in namespace[:-1]) or any(map(_USER_PREFIX.match, namespace))
