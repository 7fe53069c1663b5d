"""The plain arguments of `Inspector`'s methods, as the values that `api` functions take."""

import os
from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, TypeVar

from inspector.model.cleanup_rule import parse_age
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.store import Namespace, parse_namespace

if TYPE_CHECKING:
    from inspector.model.recall import Embedder

Choice = TypeVar("Choice", bound=str)
Labels = str | Sequence[str]
"""A namespace: its labels, or text with dots between them."""
Texts = str | Sequence[str]
"""One text, or several."""
PathText = str | os.PathLike[str]
OtherSource = PathText | Connection
"""A second Store: a file, a URL or a saved connection."""
Age = str | timedelta
"""A length of time, or text such as `7d`."""


def as_namespace(labels: Labels) -> Namespace:
    return parse_namespace(labels) if isinstance(labels, str) else tuple(labels)


def as_connection(source: OtherSource | None) -> Connection | None:
    return source if source is None or isinstance(source, Connection) else Connection((os.fspath(source),))


def as_age(age: Age | None) -> timedelta | None:
    return parse_age(age) if isinstance(age, str) else age


def as_embedder(embedder: "Embedder | str") -> "Embedder":
    from inspector.model.recall import Embedder

    return Embedder(embedder) if isinstance(embedder, str) else embedder


def as_tuple(texts: Texts) -> tuple[str, ...]:
    """One text stands for itself, not for its letters."""
    return (texts,) if isinstance(texts, str) else tuple(texts)


def as_choice(given: str, choices: Sequence[Choice]) -> Choice:
    if given not in choices:
        raise BadInputError(f"{given!r} is not one of {', '.join(choices)}.")
    return choices[choices.index(given)]


def as_limit(limit: int | None) -> int | None:
    if limit is not None and limit < 0:
        raise BadInputError(f"The limit {limit} is negative; give None for no limit.")
    return limit
