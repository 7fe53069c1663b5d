"""Changing classes, including those that the agent has yet to define."""

from collections.abc import Callable, Iterator
from typing import Any


def subclasses(base: type) -> Iterator[type]:
    children: list[type] = type.__subclasses__(base)
    for child in children:
        yield child
        yield from subclasses(child)


def for_every_subclass(base: Any, change: Callable[[Any], None]) -> None:
    for existing in dict.fromkeys(subclasses(base)):
        change(existing)
    earlier = base.__dict__.get("__init_subclass__")

    def on_subclass(cls: Any, /, **options: Any) -> None:
        if earlier:
            earlier.__func__(cls, **options)
        else:
            super(base, cls).__init_subclass__(**options)
        change(cls)

    base.__init_subclass__ = classmethod(on_subclass)


def do_nothing(*_args: Any, **_options: Any) -> None:
    return None


async def do_nothing_async(*_args: Any, **_options: Any) -> None:
    return None
