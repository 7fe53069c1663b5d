"""Scripts of tool calls, read from TOML."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.run.script import Call, Decision, Identity, Permission, Script
from inspector.sandbox.expectations import check_spelling
from inspector.sandbox.script_titles import script_titles
from inspector.settings.folders import resource
from inspector.settings.toml_tables import TomlTable, read_table

VERSION = 1

_IDENTITY = ("thread", "context", "user", "assistant_id")
_TOP = ("version", "title", "description", "routes", "call", "interrupt_on", "permission", "saver", "store", *_IDENTITY)
_INNER_CALL = ("tool", "args", "expect", "parallel", "call", "decision", "edited_args", "id")
_CALL = (*_INNER_CALL, *_IDENTITY, "restart")


def ready_scripts() -> tuple[Script, ...]:
    return tuple(_read_ready(name, path) for name, path in _ready().items())


def load_script(name_or_path: str) -> Script:
    path, ready = Path(os.path.expanduser(name_or_path)), _ready()
    if not os.path.isfile(path) and name_or_path in ready:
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
    title, description, expected = script_titles()[name]
    if expected:
        description = tr("{0} Expected: {1}.").format(description, expected)
    return replace(_read(path), name=name, title=title, description=description)


def _read(path: Path) -> Script:
    top = read_table(path)
    if "version" not in top.values:
        raise top.fail(None, tr("The script has no version; start it with `version = {0}`.").format(VERSION))
    if (version := top.get("version", int)) != VERSION:
        advice = tr("update Memory Inspector") if version > VERSION else tr("use {0}").format(VERSION)
        raise top.fail(
            "version", tr("The script has version {0}, which this release can't read; {1}.").format(version, advice)
        )
    top.allow(_TOP)
    ids: set[str] = set()
    return Script(
        tuple(_call(table, _CALL, ids) for table in top.tables("call")),
        tuple(
            replace(route, root=route.root and os.path.realpath(path.parent / os.path.expanduser(route.root)))
            for route in top.routes(_TOP, unless_a_route=True)
        ),
        top.get("title", str, path.stem),
        top.get("description", str, "").strip(),
        _identity(top),
        top.texts("interrupt_on"),
        tuple(map(_permission, top.tables("permission"))),
        top.choice("saver", ("memory", "sqlite"), "memory"),
        top.choice("store", ("memory", "sqlite"), "memory"),
        str(path),
    )


def _call(table: TomlTable, keys: tuple[str, ...], ids: set[str]) -> Call:
    table.allow(keys)
    tool, expect, call_id = table.get("tool", str, "").strip(), table.get("expect", str), table.get("id", str)
    if not tool:
        raise table.fail(None, tr('This call has no tool; add a line such as `tool = "write_file"`.'))
    with table.blaming("expect"):
        check_spelling(expect)
    if call_id and call_id in ids:
        raise table.fail("id", tr("Another call has the id {0!r}; give each its own.").format(call_id))
    ids.add(call_id)
    kind = table.choice("decision", ("approve", "edit", "reject"), None)
    if (kind == "edit") != ("edited_args" in table.values):
        raise table.fail(
            "decision" if kind else "edited_args", tr('`decision = "edit"` and `edited_args` go together.')
        )
    arguments = _data(table, "args")
    return Call(
        tool,
        arguments,
        _identity(table),
        expect and expect.strip(),
        table.get("parallel", bool, False),
        tuple(_call(inner, _INNER_CALL, ids) for inner in table.tables("call")),
        kind and Decision(kind, arguments | _data(table, "edited_args") if kind == "edit" else None),
        table.get("restart", bool, False),
        call_id,
        table.line,
    )


def _data(table: TomlTable, key: str) -> dict[str, Any]:
    """TOML's dates become text, as a model would send them."""
    return dict(json.loads(json.dumps(table.get(key, dict, {}), default=str)))


def _identity(table: TomlTable) -> Identity:
    def name(key: str) -> str | None:
        value = table.values.get(key)
        return str(value) if type(value) is int else table.get(key, str)

    return Identity(name("thread"), _data(table, "context"), name("user"), name("assistant_id"))


def _permission(table: TomlTable) -> Permission:
    table.allow(("operations", "paths", "mode"))
    operations, paths = table.texts("operations"), table.texts("paths")
    if not operations or set(operations) - {"read", "write"}:
        raise table.fail("operations", tr('`operations` must list "read", "write" or both.'))
    if not paths or not all(path.startswith("/") for path in paths):
        raise table.fail("paths", tr('`paths` must list patterns that start with a slash, such as "/secrets/**".'))
    return Permission(operations, paths, table.choice("mode", ("allow", "deny", "interrupt"), "deny"))
