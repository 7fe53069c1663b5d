"""Which adapter opens an address. None is imported before it is needed.

Another package adds one with an entry point that is named for its URL scheme; see docs/adapters.md.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from inspector.model.errors import InspectorError, SourceError
from inspector.model.language import tr
from inspector.model.secrets import mask_address
from inspector.sources.adapter import Adapter

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "memory_inspector.adapters"

# Each kind's class, and its URL schemes. One with no scheme opens files, and those are asked in this order.
BUILT_IN: Mapping[str, tuple[str, tuple[str, ...]]] = {
    "sqlite": ("inspector.sources.sqlite.adapter:SqliteAdapter", ()),
    "export": ("inspector.sources.export.adapter:ExportAdapter", ()),
    "postgres": ("inspector.sources.postgres.adapter:PostgresAdapter", ("postgres", "postgresql")),
    "mongodb": ("inspector.sources.mongodb.adapter:MongoAdapter", ("mongodb",)),
    "redis": ("inspector.sources.redis.adapter:RedisAdapter", ("redis", "rediss")),
    "server": ("inspector.sources.server.adapter:ServerAdapter", ("http", "https")),
}
_TAKEN = {*BUILT_IN, "path", "disk", "threads", "variable"}


def kind_of_scheme(scheme: str) -> str | None:
    """A built-in adapter wins, and installed packages are then not even looked at."""
    for kind, (_, schemes) in BUILT_IN.items():
        if scheme in schemes:
            return kind
    return scheme if scheme in _plug_ins() else None


def kind_of_file(path: Path, notes: list[str]) -> str:
    """By its content. What nobody recognises is left to SQLite, which says what is wrong with it."""
    for kind, (_, schemes) in BUILT_IN.items():
        if not schemes and adapter(kind).recognises(path):
            return kind
    for kind in _plug_ins():
        try:
            with plug_in_errors(kind):
                if adapter(kind).recognises(path):
                    return kind
        except SourceError as error:
            notes.append(str(error))
    return "sqlite"


@cache
def adapter(kind: str) -> Adapter:
    with plug_in_errors(kind):
        if kind in BUILT_IN:
            module, _, name = BUILT_IN[kind][0].partition(":")
            made = getattr(import_module(module), name)()
        elif len(points := _plug_ins()[kind]) > 1:
            said = tr("Several packages claim {0}:// addresses; uninstall all but one of {1}.")
            raise SourceError(said.format(kind, _packages(kind)))
        else:
            made = points[0].load()()
        if not isinstance(made, Adapter):
            raise TypeError(f"{type(made).__name__} is not a subclass of inspector.adapters.Adapter")
        return made


@contextmanager
def plug_in_errors(kind: str) -> Iterator[None]:
    """Whatever goes wrong in another package's adapter becomes an error that names the package."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if kind in BUILT_IN or isinstance(error, InspectorError):
            raise
        cause = mask_address(f"{type(error).__name__}: {error}")
        said = tr("The adapter for {0}:// failed ({1}); update or uninstall the package {2}.")
        raise SourceError(said.format(kind, cause, _packages(kind))) from error


@cache
def _plug_ins() -> Mapping[str, list["EntryPoint"]]:
    from importlib.metadata import entry_points

    found: dict[str, list[EntryPoint]] = {}
    for point in entry_points(group=ENTRY_POINT_GROUP):
        if point.name.lower() not in _TAKEN:
            found.setdefault(point.name.lower(), []).append(point)
    return found


def _packages(kind: str) -> str:
    return ", ".join(sorted(point.dist.name if point.dist else point.module for point in _plug_ins().get(kind, ())))
