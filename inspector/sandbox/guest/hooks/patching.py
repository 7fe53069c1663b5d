"""Changing classes, including those that the agent has yet to define."""

from collections.abc import Callable, Iterator
from typing import Any
from weakref import WeakSet

_wrappers: WeakSet[Any] = WeakSet()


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


def wrap_once(cls: Any, name: str, wrap: Callable[[Any], Any]) -> None:
    """Leaves alone a method that is abstract, or inherited already wrapped."""
    method = getattr(cls, name, None)
    if callable(method) and not getattr(method, "__isabstractmethod__", False) and method not in _wrappers:
        _wrappers.add(wrapper := wrap(method))
        setattr(cls, name, wrapper)


def do_nothing(*_args: Any, **_options: Any) -> None:
    return None


async def do_nothing_async(*_args: Any, **_options: Any) -> None:
    return None
