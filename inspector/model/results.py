"""A list of results that says what it leaves out."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class Results(list[T]):
    """An ordinary list. `warnings` say what could not be read, and so may be missing from it."""

    def __init__(self, results: Iterable[T] = (), warnings: Iterable[str] = ()) -> None:
        super().__init__(results)
        self.warnings = tuple(warnings)
