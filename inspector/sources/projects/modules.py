"""A project's Python files as syntax trees: what each name is bound to, and which file an import means."""

import ast
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

_LARGEST = 500_000

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef


@dataclass(frozen=True, slots=True)
class Import:
    """`from MODULE import NAME`, or `import MODULE`. `level` counts the leading dots."""

    module: str
    name: str | None = None
    level: int = 0


@dataclass(frozen=True, slots=True)
class Binding:
    """What a statement gives to a name. It holds from the end of `line` on."""

    line: int
    value: ast.expr | Definition | Import


@dataclass(eq=False)
class CodeBlock:
    """A module, class or function: the part of a file that has names of its own."""

    file: Path
    node: ast.Module | Definition
    parent: "CodeBlock | None" = None
    _inner: dict[Definition, "CodeBlock"] = field(default_factory=dict)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Its own syntax, without what is inside its classes and functions."""
        return list(own_nodes(self.node.body))

    @cached_property
    def bindings(self) -> Mapping[str, list[Binding]]:
        """In the order of the file. `self.root = ...` is under `self.root`, and `from m import *` under `*`."""
        found: dict[str, list[Binding]] = {}
        for name, binding in sorted((it for node in self.nodes for it in _bound(node)), key=lambda it: it[1].line):
            found.setdefault(name, []).append(binding)
        return found

    def inner(self, node: Definition) -> "CodeBlock":
        return self._inner.setdefault(node, CodeBlock(self.file, node, self))

    def with_inner(self) -> Iterator["CodeBlock"]:
        yield self
        for node in self.nodes:
            if isinstance(node, Definition):
                yield from self.inner(node).with_inner()

    def calls(self) -> Iterator[tuple["CodeBlock", ast.Call]]:
        """Every call in it, at any depth, with the block that makes it."""
        return ((block, node) for block in self.with_inner() for node in block.nodes if isinstance(node, ast.Call))


class Modules:
    """The Python files of one project. A file is parsed only when it is needed."""

    def __init__(self, folder: Path, files: Iterable[Path]) -> None:
        self.folder = folder
        self._code = {file: _read(file) for file in files}
        self._parsed: dict[Path, CodeBlock | None] = {}

    def mentioning(self, words: Iterable[str]) -> Iterator[CodeBlock]:
        wanted = [word.encode() for word in words]
        for file, code in self._code.items():
            if any(word in code for word in wanted) and (module := self.parse(file)):
                yield module

    def parse(self, file: Path) -> CodeBlock | None:
        if file not in self._parsed:
            try:
                with warnings.catch_warnings(action="ignore"):
                    self._parsed[file] = CodeBlock(file, ast.parse(self._code.get(file) or _read(file)))
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                self._parsed[file] = None
        return self._parsed[file]

    def locate(self, module: str, level: int, importer: Path) -> Path | None:
        """The module's path with no suffix, if it is the project's. Any folder above the importer may hold it."""
        above = [folder for folder in importer.parents if folder.is_relative_to(self.folder)]
        if level:
            bases = above[level - 1 : level]
        else:
            # Python looks inside a package only for a script that is run there, so such folders come last.
            above.sort(key=lambda folder: os.path.isfile(folder / "__init__.py"))
            bases = [it for folder in above for it in (folder, folder / "src")]
        paths = [base.joinpath(*module.split(".")) for base in bases]
        return next((it for it in paths if file_of(it) not in (None, importer)), None) or next(
            filter(os.path.isdir, paths), None
        )


def file_of(module: Path) -> Path | None:
    return next(filter(os.path.isfile, (module / "__init__.py", Path(f"{module}.py"))), None)


def own_nodes(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    waiting = list(statements)[::-1]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, Definition):
            waiting += list(ast.iter_child_nodes(node))[::-1]


def last_name(node: ast.expr) -> str:
    """`c` of `a.b.c`."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.stat().st_size < _LARGEST else b""
    except OSError:
        return b""


def _bound(node: ast.AST) -> Iterator[tuple[str, Binding]]:
    match node:
        case ast.Assign(targets, value):
            for target in targets:
                yield from _assigned(target, value)
        case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
            yield from _assigned(target, value)
        case ast.AugAssign(target, operator, value):
            yield from _assigned(target, ast.copy_location(ast.BinOp(target, operator, value), node))
        case ast.withitem(value, ast.expr() as target):
            yield from _assigned(target, value)
        case ast.Import(names):
            for it in names:
                module = it.name if it.asname else it.name.partition(".")[0]
                yield it.asname or module, Binding(node.lineno, Import(module))
        case ast.ImportFrom(origin, names, level):
            yield from (
                (it.asname or it.name, Binding(node.lineno, Import(origin or "", it.name, level))) for it in names
            )
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name, Binding(node.lineno, node)


def _assigned(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, Binding]]:
    match target:
        case ast.Name(name):
            yield name, Binding(value.end_lineno or value.lineno, value)
        case ast.Attribute(ast.Name("self"), name):
            yield f"self.{name}", Binding(value.end_lineno or value.lineno, value)
        case ast.Tuple(parts):
            for number, part in enumerate(parts):
                yield from _assigned(part, ast.copy_location(ast.Subscript(value, ast.Constant(number)), value))
