"""What the words in a namespace say about the label that follows them, or about themselves."""

import re
from functools import lru_cache


def _with_plurals(words: str) -> frozenset[str]:
    plurals = (word[:-1] + "ies" if word.endswith("y") else word + "s" for word in words.split())
    return frozenset((*words.split(), *plurals))


_USERS = _with_plurals("user usr uid")
_PEOPLE = _with_plurals("customer member person people student learner patient employee player guest subscriber")
_GROUPS = _with_plurals(
    "org organization organisation tenant team company workspace group department project repo repository app agent"
    " assistant bot graph thread session conversation chat run channel topic category ticket order product course"
    " region env environment version lang language locale"
)
_CONTENTS = _with_plurals(
    "memory profile preference pref setting config note fact file filesystem instruction prompt todo task history"
    " summary semantic episodic episode procedural skill knowledge doc document data info context feedback cache"
    " index list policy template stat store"
)
_EVERYONE = _with_plurals("shared global common public all everyone default anonymous unknown none null system")
_BREAK = re.compile(r"[-_:= ]")
_ID_PARTS = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|\d+", re.IGNORECASE)


@lru_cache(maxsize=1024)
def _words(label: str) -> tuple[str, ...]:
    return tuple(_BREAK.split(label.lower()))


def announces_user(label: str) -> bool:
    """Such as `users`, `by_user`, `user_id` and `user_profiles`."""
    words = _words(label)
    return not _USERS.isdisjoint(words) and all(it in _USERS or it in _CONTENTS or it in ("by", "id") for it in words)


def announces_person(label: str) -> bool:
    """Such as `customers`, who may or may not be the ones that talk to the agent."""
    return label.lower() in _PEOPLE


def announces_group(label: str) -> bool:
    """Such as `orgs` or `projects`: what follows is an id, but no person's."""
    return label.lower() in _GROUPS


def is_user_id(label: str) -> bool:
    """Such as `user-42` or `u_1001`."""
    first, *rest = _words(label)
    return any(rest) and could_be_user(label) and (first in _USERS or (first == "u" and id_shape(label) is not None))


def could_be_user(label: str) -> bool:
    """False for a word that names a kind of content, a group, or everyone."""
    words = _words(label)
    if len(words) > 1 and words[0] in _GROUPS and "@" not in label:
        return False
    return not all(it in _CONTENTS or it in _EVERYONE or it in _GROUPS or it in _USERS or it == "id" for it in words)


def id_shape(label: str) -> str | None:
    """The same for ids that differ only in their numbers. None for a label that has none."""
    shape, found = _ID_PARTS.subn(lambda part: "#" if part[0].isdecimal() else "<uuid>", label)
    return shape if found else None
