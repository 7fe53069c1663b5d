"""The folders that a project's code gives to its disk backends, read from the syntax tree."""

import ast
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

_BACKENDS = ("FilesystemBackend", "LocalShellBackend")
_SAME_PATH = ("Path", "str", "resolve", "absolute", "abspath", "realpath", "expanduser", "fspath", "as_posix")
_LARGEST = 500_000
_DEEPEST = 20
_MOST_STEPS = 100


def backend_roots(file: Path, project: Path) -> Iterator[tuple[Path, int]]:
    """Each root that plain path arithmetic gives, and its line. A relative one is taken to start at the project."""
    try:
        code = file.read_bytes() if file.stat().st_size < _LARGEST else b""
        if not any(name.encode() in code for name in _BACKENDS):
            return
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return
    reader = _PathReader(file, tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _name(node.func) in _BACKENDS:
            given = [*node.args[:1], *(word.value for word in node.keywords if word.arg == "root_dir")]
            root = reader.read(given[0]) if given else "."
            if root is not None and "\0" not in root:
                yield Path(os.path.normpath(project / os.path.expanduser(root))), node.lineno


class _PathReader:
    def __init__(self, file: Path, tree: ast.Module) -> None:
        self._names: dict[str, ast.expr] = {"__file__": ast.Constant(str(file))}
        self._steps = 0
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    if isinstance(target, ast.Name):
                        self._names.setdefault(target.id, node.value)

    def read(self, node: ast.expr) -> str | None:
        self._steps = 0
        return self._read(node)

    def _read(self, node: ast.expr) -> str | None:
        self._steps += 1
        if self._steps > _MOST_STEPS:  # names may refer to each other
            return None
        match node:
            case ast.Constant(str(text)):
                return text
            case ast.Name(name) if name in self._names:
                return self._read(self._names[name])
            case ast.BinOp(left, ast.Div(), right):
                return self._join([left, right])
            case ast.Attribute(inner, "parent"):
                return self._parent(inner, 1)
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(levels))) if levels < _DEEPEST:
                return self._parent(inner, levels + 1)
            case ast.Call():
                return self._call(node)
        return None

    def _call(self, call: ast.Call) -> str | None:
        name = _name(call.func)
        if name in ("cwd", "getcwd", "home"):
            return "~" if name == "home" else "."
        if name in ("getenv", "get") and len(call.args) == 2:
            return self._read(call.args[1])
        if name == "dirname" and call.args:
            return self._parent(call.args[0], 1)
        if name in (*_SAME_PATH, "join") and call.args:
            return self._join(call.args)
        return self._read(call.func.value) if name in _SAME_PATH and isinstance(call.func, ast.Attribute) else None

    def _join(self, nodes: list[ast.expr]) -> str | None:
        parts = [self._read(node) for node in nodes]
        return None if None in parts else os.path.join("", *filter(None, parts))

    def _parent(self, node: ast.expr, levels: int) -> str | None:
        path = self._read(node)
        return None if path is None else os.path.normpath(os.path.join(path, *[".."] * levels))


def _name(function: ast.expr) -> str | None:
    return function.id if isinstance(function, ast.Name) else getattr(function, "attr", None)
