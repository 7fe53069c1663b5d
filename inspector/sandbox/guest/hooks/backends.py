"""Notes the roots of disk backends, and reports writes to backends whose storage can't be watched."""

import functools
import importlib.util
import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from ..channel import host
from . import paths
from .calls import author
from .patching import for_every_subclass
from .paths import copy_path, real_path

HAS_DEEPAGENTS = importlib.util.find_spec("deepagents") is not None
"""A plain LangGraph agent's environment may lack it."""

if HAS_DEEPAGENTS:
    from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
    from deepagents.backends.protocol import BackendProtocol

    WATCHED = (StateBackend, StoreBackend, FilesystemBackend)

_WRITING = ("write", "edit", "delete", "upload_files", "execute")
_inner: ContextVar[list[Any] | None] = ContextVar("inner_backends", default=None)


def install(moved: Mapping[str, str], mirror: str | None) -> None:
    """With no OS sandbox, `moved` maps each real folder to its copy, and `mirror` stands for the disk's root."""
    paths.install(moved, mirror)
    if not HAS_DEEPAGENTS:
        return
    for_every_subclass(BackendProtocol, watch)
    disk: Any = FilesystemBackend
    init, resolve = disk.__init__, disk._resolve_path

    @functools.wraps(init)
    def noting_root(self: Any, *args: Any, **options: Any) -> None:
        init(self, *args, **options)
        host.send("root", path=real_path(self.cwd))
        self.cwd = Path(copy_path(self.cwd))

    disk.__init__ = noting_root
    if moved:
        disk._resolve_path = lambda self, *args, **options: Path(copy_path(resolve(self, *args, **options)))


def watch(cls: Any) -> None:
    for operation in _WRITING:
        for name in (operation, f"a{operation}"):
            method = vars(cls).get(name)
            if inspect.isfunction(method) and not hasattr(method, "is_watched"):
                setattr(cls, name, _watched(method, operation))


def _watched(method: Any, operation: str) -> Any:
    @functools.wraps(method)
    def plain(self: Any, *args: Any, **options: Any) -> Any:
        with _writing(self, operation, [*args, *options.values()]) as results:
            results.append(method(self, *args, **options))
        return results[0]

    @functools.wraps(method)
    async def awaited(self: Any, *args: Any, **options: Any) -> Any:
        with _writing(self, operation, [*args, *options.values()]) as results:
            results.append(await method(self, *args, **options))
        return results[0]

    wrapper: Any = awaited if inspect.iscoroutinefunction(method) else plain
    wrapper.is_watched = True
    return wrapper


@contextmanager
def _writing(backend: Any, operation: str, args: list[Any]) -> Iterator[list[Any]]:
    results: list[Any] = []
    enclosing = _inner.get()
    if enclosing is not None:
        enclosing.append(backend)
    if enclosing is not None or isinstance(backend, (*WATCHED, CompositeBackend)):
        yield results
        return
    inner: list[Any] = []
    token = _inner.set(inner)
    try:
        yield results
    finally:
        _inner.reset(token)
        # A wrapper around one of the library's backends is seen at that backend's storage.
        if args and not any(isinstance(used, WATCHED) for used in inner):
            written = [path for path, _ in args[0]] if operation == "upload_files" else [args[0]]
            for path in written:
                host.send(
                    "other",
                    target=type(backend).__name__,
                    path=None if operation == "execute" else path,
                    content=args[1] if operation == "write" and len(args) > 1 else None,
                    outcome="error" if not results or getattr(results[0], "error", None) else "ok",
                    **author(),
                )
