"""Saved connections: TOML files that a team can commit, and that never hold a secret."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from inspector.model.cleanup_rule import parse_rule
from inspector.model.connection import COLOURS, Connection
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.language import tr
from inspector.model.routes import Route, make_route, merge_routes
from inspector.settings.addresses import VARIABLE, expand_path, locate, without_password
from inspector.settings.saving import save_private
from inspector.settings.typed import read_typed

VERSION = 1
DEFAULT_NAME = "memory-inspector.toml"

_TEXTS = ("name", "colour", "schema", "store_table", "api_key_env")
_PATHS = ("env_file", "project", "agent", "python")
_TYPES: dict[str, type] = {
    "version": int,
    "never_writable": bool,
    "sources": list,
    "cleanup_rules": list,
    "routes": dict,
} | dict.fromkeys(_TEXTS + _PATHS, str)
_HEADING = "# A Memory Inspector connection. It holds no secret, and its relative paths start in its own folder.\n"


class _FieldError(Exception):
    """`near` is text on the line that is wrong."""

    def __init__(self, message: str, near: str) -> None:
        super().__init__(message)
        self.near = near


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


def load_connection(path: Path) -> Connection:
    import tomllib

    path = path.absolute()
    text = read_typed(path)
    try:
        return replace(from_document(tomllib.loads(text), path.parent), file=str(path))
    except tomllib.TOMLDecodeError as error:
        raise BadInputError(tr("{0} is not valid TOML: {1}; correct that line.").format(path, error)) from None
    except (BadInputError, RecursionError) as error:
        lines = enumerate(text.split("\n"), 1)
        near = error.__cause__.near if isinstance(error.__cause__, _FieldError) else None
        number = next((n for n, line in lines if near and near in line and not line.lstrip().startswith("#")), None)
        where = tr("{0}, line {1}").format(path, number) if number else path
        raise BadInputError(f"{where}: {error}") from None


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
        if location.kind == "path" and is_connection_file(location.text):
            merged = combine(merged, load_connection(Path(location.text)))
        else:
            plain.append(source)
    return combine(merged, replace(connection, sources=tuple(plain))) if merged.file else connection


def combine(first: Connection, second: Connection) -> Connection:
    """Both connections' sources, routes and rules. Nothing can switch `never_writable` off."""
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
    document["routes"] = {route.prefix: target(route) for route in connection.routes}
    return {"version": VERSION} | {name: value for name, value in document.items() if value or name == "sources"}


def from_document(document: Mapping[str, Any], base: Path | None = None) -> Connection:
    try:
        _check(document)
        return Connection(
            sources=tuple(_each(document["sources"], lambda source: _source(source, base))),
            routes=tuple(_each(document.get("routes", {}), lambda key: _route(key, document["routes"][key], base))),
            cleanup_rules=tuple(_each(document.get("cleanup_rules", []), parse_rule)),
            never_writable=document.get("never_writable", False),
            **{name: document.get(name) or None for name in _TEXTS},
            **{name: expand_path(document[name], base) for name in _PATHS if document.get(name)},
        )
    except _FieldError as error:
        raise BadInputError(str(error)) from error


def check_colour(colour: str | None) -> None:
    if colour and colour not in COLOURS and not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise BadInputError(tr("{0!r} is not a colour; use {1} or #rrggbb.").format(colour, ", ".join(COLOURS)))


def _check(document: Mapping[str, Any]) -> None:
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise _FieldError(
            tr("It has version {0}, and this release reads {1}; upgrade it.").format(version, VERSION), "version"
        )
    if version is None or not document.keys() & {"sources", "source"}:
        raise BadInputError(tr('It is not a saved connection; one starts with version = 1 and sources = ["..."].'))
    for name, value in document.items():
        if name not in _TYPES:
            raise _FieldError(_unknown(name), name)
        kind = _TYPES[name]
        if type(value) is not kind or (kind is list and not all(isinstance(entry, str) for entry in document[name])):
            raise _FieldError(_wrong_type(kind).format(name), name)
    if version < 1:
        raise _FieldError(tr("`version` must be 1."), "version")
    _each([document.get("colour", "")], check_colour)


def _wrong_type(kind: type) -> str:
    return {
        int: tr("`{0}` must be a whole number."),
        bool: tr("`{0}` must be true or false."),
        list: tr("`{0}` must be a list of quoted texts."),
        dict: tr('`{0}` must be a table of "PREFIX" = "TARGET".'),
        str: tr("`{0}` must be quoted text."),
    }[kind]


def _unknown(name: str) -> str:
    from difflib import get_close_matches

    if name in ("password", "api_key", "aes_key"):
        return tr("`{0}` can't be kept in this file; use the system keyring or an environment variable.").format(name)
    if near := get_close_matches(name, _TYPES, 1):
        return tr("`{0}` is not a setting; did you mean `{1}`?").format(name, near[0])
    return tr("`{0}` is not a setting; use {1}.").format(name, ", ".join(_TYPES))


def _each(texts: Any, read: Callable[[str], Any]) -> list[Any]:
    values = []
    for text in texts:
        try:
            values.append(read(text))
        except BadInputError as error:
            raise _FieldError(str(error), text) from None
    return values


def _source(source: str, base: Path | None) -> str:
    location = locate(source, base)
    if location.password:
        raise BadInputError(tr("A source holds a password; take it out, or write ${NAME} to read it from a variable."))
    if location.kind == "path" and is_connection_file(location.text):
        raise BadInputError(tr("A saved connection can't name another one; list that one's sources instead."))
    return source if location.is_local and VARIABLE.match(source) else location.source


def _route(prefix: str, target: object, base: Path | None) -> Route:
    # A setting typed at the end of the file lands in this table, and `never_writable` must not be lost that way.
    if prefix in _TYPES:
        raise BadInputError(
            tr("`{0}` is below [routes], so it reads as a route; move it above that heading.").format(prefix)
        )
    if not isinstance(target, str):
        raise BadInputError(
            tr('The route {0!r} must look like "PREFIX" = "TARGET", with both in quotes.').format(prefix)
        )
    route = make_route(prefix, target)
    return replace(route, root=expand_path(route.root, base)) if route.root else route


def _portable(text: str, folder: Path, project: str | None) -> str:
    """Relative where a teammate's copy will have the same layout, and else from `~` if possible."""
    path = Path(text)
    repository = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)
    roots = [repository, *([Path(project)] if project else [])]
    if any(path.is_relative_to(root) and folder.is_relative_to(root) for root in roots):
        relative = Path(os.path.relpath(path, folder)).as_posix()
        return relative if relative.startswith(".") else f"./{relative}"
    return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else text
