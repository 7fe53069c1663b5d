"""Scripts of tool calls, read from TOML."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.routes import Route, make_route
from inspector.model.run import Call, Decision, Identity, Permission, Script
from inspector.sandbox.blurbs import blurbs
from inspector.sandbox.expectations import check_spelling
from inspector.settings.folders import resource
from inspector.settings.typed import read_typed

VERSION = 1

_IDENTITY = ("thread", "context", "user", "assistant_id")
_TOP = ("version", "title", "description", "routes", "call", "interrupt_on", "permission", "saver", "store", *_IDENTITY)
_INNER_CALL = ("tool", "args", "expect", "parallel", "call", "decision", "edited_args", "id")
_CALL = (*_INNER_CALL, *_IDENTITY, "restart")
_HEADER = re.compile(r"\s*\[\[?\s*([\w.\s\"']+?)\s*\]\]?\s*(?:#.*)?$")
_LONG_STRING = re.compile(r'"""(?:\\.|[^\\])*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^\\"\n])*"|\'[^\'\n]*\'|#[^\n]*', re.DOTALL)


def ready_scripts() -> tuple[Script, ...]:
    return tuple(_read_ready(name, path) for name, path in _ready().items())


def load_script(name_or_path: str) -> Script:
    path, ready = Path(name_or_path).expanduser(), _ready()
    if not path.is_file() and name_or_path in ready:
        return _read_ready(name_or_path, ready[name_or_path])
    if not os.path.lexists(path):
        names = ", ".join(name for name in ready if "/" not in name)
        raise BadInputError(
            tr("There is no script {0}; name a file, or a ready script: {1}.").format(name_or_path, names)
        )
    return _read(path)


def _ready() -> dict[str, Path]:
    """A file's leading number only sets the order."""
    folder = resource("scripts")
    paths = sorted(folder.rglob("*.toml"), key=lambda path: (len(path.parts), path))
    return {re.sub(r"\d+-", "", path.relative_to(folder).with_suffix("").as_posix(), count=1): path for path in paths}


def _read_ready(name: str, path: Path) -> Script:
    title, description, expected = blurbs()[name]
    if expected:
        description = tr("{0} Expected: {1}.").format(description, expected)
    return replace(_read(path), name=name, title=title, description=description)


def _read(path: Path) -> Script:
    text = read_typed(path)
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(tr("{0} is not valid TOML: {1}; correct that line.").format(path, error)) from None
    return _Reader(path, text).script(document)


class _Table:
    """A table of the script, which knows its lines."""

    def __init__(self, reader: "_Reader", values: Mapping[str, Any], line: int) -> None:
        self.values, self.line, self._reader = values, line, reader

    def fail(self, key: str | None, message: str) -> BadInputError:
        line = self._reader.line_of(key, self.line)
        return BadInputError(tr("{0}, line {1}: {2}").format(self._reader.path, line, message))

    def allow(self, names: Sequence[str]) -> None:
        for key in self.values:
            if key not in names:
                if close := difflib.get_close_matches(key.lower(), names, 1):
                    raise self.fail(key, tr("`{0}` is not known here; did you mean `{1}`?").format(key, close[0]))
                raise self.fail(key, tr("`{0}` is not known here; use {1}.").format(key, ", ".join(names)))

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        value = self.values.get(key, default)
        if key in self.values and type(value) is not kind:
            needs = {
                str: tr("`{0}` must be text in quotes."),
                dict: tr("`{0}` must be a table."),
                list: tr("`{0}` must be a list."),
                bool: tr("`{0}` must be true or false."),
                int: tr("`{0}` must be a whole number."),
            }
            raise self.fail(key, needs[kind].format(key))
        return value

    def choice(self, key: str, choices: Sequence[str], default: str | None) -> Any:
        if (value := self.get(key, str, default)) not in (*choices, default):
            raise self.fail(key, tr("`{0}` is {1!r}; it must be {2}.").format(key, value, tr(" or ").join(choices)))
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        if not all(isinstance(entry, str) for entry in self.get(key, list, [])):
            raise self.fail(key, tr("`{0}` must be a list of texts in quotes.").format(key))
        return tuple(self.values.get(key, ()))

    def data(self, key: str) -> dict[str, Any]:
        """TOML's dates become text, as a model would send them."""
        return dict(json.loads(json.dumps(self.get(key, dict, {}), default=str)))


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        # Text inside a long string could pass for a header or a key.
        blanked = _LONG_STRING.sub(lambda found: "\n" * found[0].count("\n") or found[0], text)
        self._lines = blanked.split("\n")
        headers = ((number, _HEADER.match(line)) for number, line in enumerate(self._lines, 1))
        self._headers = [(number, re.sub(r"[\s\"']", "", found[1])) for number, found in headers if found]
        self._unclaimed = list(self._headers)
        self._ids: set[str] = set()

    def line_of(self, key: str | None, start: int) -> int:
        pattern = re.compile(rf"""(^|[\[{{,.])\s*["']?{re.escape(key or "")}["']?\s*[=\].]""")
        following = enumerate(self._lines[start - 1 :], start) if key else ()
        return next((number for number, line in following if pattern.search(line)), start)

    def script(self, document: Mapping[str, Any]) -> Script:
        top = _Table(self, document, 1)
        if "version" not in document:
            raise top.fail(None, tr("The script has no version; start it with `version = {0}`.").format(VERSION))
        if (version := top.get("version", int)) != VERSION:
            advice = tr("update Memory Inspector") if version > VERSION else tr("use {0}").format(VERSION)
            raise top.fail(
                "version", tr("The script has version {0}, which this release can't read; {1}.").format(version, advice)
            )
        top.allow(_TOP)
        return Script(
            self._calls(top, "call"),
            self._routes(top),
            top.get("title", str, self.path.stem),
            top.get("description", str, "").strip(),
            _identity(top),
            top.texts("interrupt_on"),
            tuple(map(_permission, self._tables(top, "permission"))),
            top.choice("saver", ("memory", "sqlite"), "memory"),
            top.choice("store", ("memory", "sqlite"), "memory"),
            str(self.path),
        )

    def _routes(self, top: _Table) -> tuple[Route, ...]:
        table = _Table(self, top.get("routes", dict, {}), self.line_of("routes", 1))
        routes = []
        for prefix in table.values:
            target = table.get(prefix, str)
            try:
                route = make_route(prefix, target)
            except BadInputError as error:
                raise table.fail(prefix, str(error)) from None
            root = route.root and os.path.realpath(self.path.parent / os.path.expanduser(route.root))
            routes.append(replace(route, root=root))
        return tuple(routes)

    def _tables(self, parent: _Table, header: str) -> list[_Table]:
        key = header.rpartition(".")[2]
        entries = parent.values.get(key, [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise parent.fail(key, tr("Start each {0} with [[{1}]], in double brackets.").format(key, header))
        tables = []
        for entry in entries:
            found = next((it for it in self._unclaimed if it[1] == header and it[0] >= parent.line), None)
            if found:
                self._unclaimed.remove(found)
            tables.append(_Table(self, entry, found[0] if found else self.line_of(key, parent.line)))
        return tables

    def _calls(self, parent: _Table, header: str) -> tuple[Call, ...]:
        return tuple(self._call(table, header) for table in self._tables(parent, header))

    def _call(self, table: _Table, header: str) -> Call:
        table.allow(_CALL if header == "call" else _INNER_CALL)
        if not table.get("tool", str):
            raise table.fail(None, tr('This call has no tool; add a line such as `tool = "write_file"`.'))
        expect, call_id = table.get("expect", str), table.get("id", str)
        try:
            check_spelling(expect)
        except BadInputError as error:
            raise table.fail("expect", str(error)) from None
        if call_id and call_id in self._ids:
            raise table.fail("id", tr("Another call has the id {0!r}; give each its own.").format(call_id))
        self._ids.add(call_id)
        kind = table.choice("decision", ("approve", "edit", "reject"), None)
        if (kind == "edit") != ("edited_args" in table.values):
            raise table.fail(
                "decision" if kind else "edited_args", tr('`decision = "edit"` and `edited_args` go together.')
            )
        arguments = table.data("args")
        return Call(
            table.values["tool"].strip(),
            arguments,
            _identity(table),
            expect and expect.strip(),
            table.get("parallel", bool, False),
            self._calls(table, f"{header}.call"),
            kind and Decision(kind, arguments | table.data("edited_args") if kind == "edit" else None),
            table.get("restart", bool, False),
            call_id,
            table.line,
        )


def _identity(table: _Table) -> Identity:
    def name(key: str) -> str | None:
        value = table.values.get(key)
        return str(value) if type(value) is int else table.get(key, str)

    return Identity(name("thread"), table.data("context"), name("user"), name("assistant_id"))


def _permission(table: _Table) -> Permission:
    table.allow(("operations", "paths", "mode"))
    operations, paths = table.texts("operations"), table.texts("paths")
    if not operations or set(operations) - {"read", "write"}:
        raise table.fail("operations", tr('`operations` must list "read", "write" or both.'))
    if not paths or not all(path.startswith("/") for path in paths):
        raise table.fail("paths", tr('`paths` must list patterns that start with a slash, such as "/secrets/**".'))
    return Permission(operations, paths, table.choice("mode", ("allow", "deny", "interrupt"), "deny"))
