"""Saved connections: TOML files that a team can commit, and that never hold a secret."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

from inspector.model.cleanup_rule import parse_rule
from inspector.model.connection import COLOURS, Connection
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.language import tr
from inspector.model.routes import Route, merge_routes
from inspector.model.user_pattern import parse_user_pattern
from inspector.settings.addresses import VARIABLE, expand_path, locate, without_password
from inspector.settings.saving import save_private
from inspector.settings.toml_tables import TomlTable, read_table

T = TypeVar("T")

VERSION = 2
# A connection that has none of these is saved as version 1, which a teammate's older release reads too.
_SINCE_VERSION_2 = ("user_patterns", "no_index")
DEFAULT_NAME = "memory-inspector.toml"
RECORDING_NAME = "memory-inspector-recording.toml"
"""The saved connection in a run's kept folder. The folder stands for it."""

_TEXTS = ("name", "colour", "schema", "store_table", "api_key_env")
_PATHS = ("env_file", "project", "agent", "python")
_SETTINGS = ("version", "never_writable", "sources", "cleanup_rules", "routes", *_TEXTS, *_PATHS, *_SINCE_VERSION_2)
_HEADING = "# A Memory Inspector connection. It holds no secret, and its relative paths start in its own folder.\n"


def is_connection_file(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    named = path.lower().endswith(".toml")
    try:
        # A database is whole pages. Opening one here would drop the locks of an agent in this same process.
        if not named and not os.path.getsize(path) % 512:
            return False
        with open(path, "rb") as file:
            start = file.read(4096)
    except OSError:
        return False
    if start.startswith(b"SQLite format 3"):
        return False
    return named or bool(re.search(rb"(?m)^\s*sources\s*=\s*\[", start))


def is_recording(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, RECORDING_NAME))


def load_connection(path: Path) -> Connection:
    path = path.absolute()
    return replace(_read(read_table(path), path.parent), file=str(path))


def save_connection(connection: Connection, path: Path) -> None:
    import tomli_w

    path = Path(os.path.realpath(path))
    if path.exists():
        try:
            load_connection(path)
        except InspectorError as error:
            raise BadInputError(
                tr("{0} was left alone, as it is no connection that can be replaced. {1}").format(path, error)
            ) from None
    document = to_document(connection, lambda text: _portable(text, path.parent, connection.project))
    try:
        data = (_HEADING + tomli_w.dumps(document)).encode()
    except UnicodeEncodeError:
        raise BadInputError(
            tr("A path in the connection is not UTF-8 text, so it can't be saved; rename it.")
        ) from None
    mode = path.stat().st_mode if path.exists() else 0o644
    save_private(path, data)
    path.chmod(mode)


def expand_saved(connection: Connection) -> Connection:
    """Replace each source that is a saved connection with what it holds. What was given beside it wins."""
    merged, plain = Connection(), []
    for source in connection.sources:
        location = locate(source)
        file = os.path.join(location.text, RECORDING_NAME) if is_recording(location.text) else location.text
        if location.kind == "path" and is_connection_file(file):
            merged = combine(merged, load_connection(Path(file)))
        else:
            plain.append(source)
    return combine(merged, replace(connection, sources=tuple(plain))) if merged.file else connection


def combine(first: Connection, second: Connection) -> Connection:
    """Both connections' sources, routes and rules. Nothing can switch `never_writable` or `no_index` off."""
    values = {field.name: getattr(second, field.name) or getattr(first, field.name) for field in fields(Connection)}
    return replace(
        Connection(**values),
        sources=tuple(dict.fromkeys(first.sources + second.sources)),
        routes=merge_routes(first.routes, second.routes),
        cleanup_rules=tuple(dict.fromkeys(first.cleanup_rules + second.cleanup_rules)),
    )


def to_document(connection: Connection, spell: Callable[[str], str] = str) -> dict[str, Any]:
    """Plain data without any secret. `spell` rewrites each absolute path."""

    def source_text(source: str) -> str:
        location = locate(without_password(source))
        if not location.is_local:
            return location.source
        return source if VARIABLE.search(source) else replace(location, text=spell(location.text)).source

    def target(route: Route) -> str:
        return replace(route, root=spell(expand_path(route.root))).target if route.root else route.target

    document: dict[str, Any] = {name: getattr(connection, name) for name in _TEXTS}
    document["never_writable"] = connection.never_writable
    document["sources"] = [source_text(source) for source in connection.sources]
    document |= {name: spell(os.path.abspath(path)) for name in _PATHS if (path := getattr(connection, name))}
    document["cleanup_rules"] = [str(rule) for rule in connection.cleanup_rules]
    document["user_patterns"] = [str(pattern) for pattern in connection.user_patterns]
    document["no_index"] = connection.no_index
    document["routes"] = {route.prefix: target(route) for route in connection.routes}
    version = VERSION if any(document[name] for name in _SINCE_VERSION_2) else 1
    return {"version": version} | {name: value for name, value in document.items() if value or name == "sources"}


def from_document(document: Mapping[str, Any]) -> Connection:
    return _read(TomlTable(document), None)


def check_colour(colour: str | None) -> None:
    if colour and colour not in COLOURS and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise BadInputError(tr("{0!r} is not a colour; use {1} or #rrggbb.").format(colour, ", ".join(COLOURS)))


def _read(top: TomlTable, base: Path | None) -> Connection:
    def each(key: str, read: Callable[[str], T]) -> Iterator[T]:
        for text in top.texts(key):
            with top.blaming(key, text):
                value = read(text)
            yield value

    _check(top)
    paths = {}
    for name in _PATHS:
        if text := top.get(name, str):
            with top.blaming(name):
                paths[name] = expand_path(text, base)
    return Connection(
        sources=tuple(each("sources", lambda source: _source(source, base))),
        routes=tuple(replace(it, root=it.root and expand_path(it.root, base)) for it in top.routes(_SETTINGS)),
        cleanup_rules=tuple(each("cleanup_rules", parse_rule)),
        never_writable=top.get("never_writable", bool, False),
        user_patterns=tuple(each("user_patterns", parse_user_pattern)),
        no_index=top.get("no_index", bool, False),
        **{name: top.get(name, str) or None for name in _TEXTS} | paths,
    )


def _check(top: TomlTable) -> None:
    version = top.get("version", int)
    if version and version > VERSION:
        said = tr("It has version {0}, and this release reads {1}; upgrade it.")
        raise top.fail("version", said.format(version, VERSION))
    if version is None or not top.values.keys() & {"sources", "source"}:
        raise top.fail(None, tr('It is not a saved connection; one starts with version = 1 and sources = ["..."].'))
    if version < 1:
        raise top.fail("version", tr("`version` must be 1 or 2."))
    for name in ("password", "api_key", "aes_key"):
        if name in top.values:
            said = tr("`{0}` can't be kept in this file; use the system keyring or an environment variable.")
            raise top.fail(name, said.format(name))
    top.allow(_SETTINGS)
    colour = top.get("colour", str)
    with top.blaming("colour"):
        check_colour(colour)


def _source(source: str, base: Path | None) -> str:
    location = locate(source, base)
    if location.password:
        raise BadInputError(tr("A source holds a password; take it out, or write ${NAME} to read it from a variable."))
    if location.kind == "path" and is_connection_file(location.text):
        raise BadInputError(tr("A saved connection can't name another one; list that one's sources instead."))
    return source if location.is_local and VARIABLE.match(source) else location.source


def _portable(text: str, folder: Path, project: str | None) -> str:
    """Relative where a teammate's copy will have the same layout, and else from `~` if possible."""
    path = Path(text)
    repository = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)
    roots = [repository, *([Path(project)] if project else [])]
    if any(path.is_relative_to(root) and folder.is_relative_to(root) for root in roots):
        relative = Path(os.path.relpath(path, folder)).as_posix()
        return relative if relative.startswith(".") else f"./{relative}"
    return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else text
