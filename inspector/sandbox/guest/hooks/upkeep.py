"""Lets a Store or a saver be made and set up with no database behind it."""

import functools
import inspect
from concurrent.futures import Future
from typing import Any

from ..channel import host
from ..language import tr
from .patching import do_nothing, do_nothing_async

_UPKEEP = ("setup", "asetup", "sweep_ttl", "asweep_ttl", "stop_ttl_sweeper")


def stop_upkeep(cls: Any) -> None:
    """Setting up tables and sweeping expired items do nothing."""
    for name in (*_UPKEEP, "start_ttl_sweeper"):
        if hasattr(cls, name):
            idle = _finished if name == "start_ttl_sweeper" else do_nothing
            setattr(cls, name, do_nothing_async if inspect.iscoroutinefunction(getattr(cls, name)) else idle)


def tolerant_init(init: Any) -> Any:
    """Some Stores connect and create their table when they are made. The overlay needs none of that."""

    @functools.wraps(init)
    def tolerant(self: Any, *args: Any, **options: Any) -> None:
        inspect.signature(init).bind(self, *args, **options)
        try:
            init(self, *args, **options)
        except Exception as error:
            said = tr("{0} couldn't set itself up ({1}); the sandbox's Store stands in for it.")
            host.send("notice", message=said.format(type(self).__name__, type(error).__name__))

    return tolerant


def _finished(*_args: Any, **_options: Any) -> Future[None]:
    future: Future[None] = Future()
    future.set_result(None)
    return future
