"""Works out what an expression in a project stands for, from the syntax alone: a text, a path or a graph.

Names are followed through imports, settings classes, and the functions that return them. What only running the code
could tell is None.
"""

import ast
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from inspector.sources.projects.modules import CodeBlock, Function, Import, Modules, file_of, last_name

DEEP_AGENT_MAKERS = ("create_deep_agent", "async_create_deep_agent")
AGENT_MAKERS = (*DEEP_AGENT_MAKERS, "create_agent", "create_react_agent")
GRAPH_BUILDERS = ("StateGraph", "MessageGraph", "create_supervisor", "create_swarm")
_LIBRARIES = ("deepagents", "langchain", "langgraph")
_SAME_PATH = ("resolve", "absolute", "expanduser", "as_posix", "strip")
_JOINING = ("Path", "PurePath", "str", "abspath", "realpath", "normpath", "expanduser", "fspath", "join")
_MOST_STEPS = 1_000
_DEEPEST = 50
_LONGEST_TEXT = 4_096


@dataclass(frozen=True, slots=True)
class GraphValue:
    """A graph, or with `compiled` false its builder."""

    compiled: bool
    deep: bool = False


@dataclass(frozen=True, slots=True)
class Outside:
    """Something of a library's, by its dotted name."""

    name: str


@dataclass(frozen=True, slots=True)
class Frame:
    """A block, and what its caller gave it. `given` is None where no particular call is meant."""

    block: CodeBlock
    given: Mapping[str, "Expression"] | None = None
    instance: "Instance | None" = None


@dataclass(frozen=True, slots=True)
class Expression:
    node: ast.expr
    frame: Frame


@dataclass(frozen=True, slots=True)
class Instance:
    """An object of one of the project's classes."""

    of: CodeBlock
    given: Mapping[str, Expression] = field(default_factory=dict)


# A `Path` is one of the project's modules, a `Frame` a function or class, and an `Expression` a tuple, list or dict.
CodeValue = str | GraphValue | Outside | Path | Frame | Instance | Expression | None


class ValueReader:
    def __init__(self, modules: Modules, variables: Mapping[str, str]) -> None:
        self._modules, self._variables = modules, variables
        self._steps = self._depth = 0
        self._calls: dict[str, list[tuple[CodeBlock, ast.Call]]] = {}
        self._inheriting: set[tuple[CodeBlock, str]] = set()
        self.followed: set[ast.AST] = set()
        """The functions and classes that the last answer was looked for in."""

    def read(self, node: ast.expr, block: CodeBlock) -> CodeValue:
        self._steps, self.followed = 0, set()
        return self._read(node, Frame(block))

    def graph_in(self, value: CodeValue) -> GraphValue | None:
        """The graph that a value is, or that it holds as a tuple or an object does."""
        held: Iterable[CodeValue] = [value]
        if isinstance(value, Expression) and isinstance(value.node, ast.Tuple):
            held = (self._read(part, value.frame) for part in value.node.elts)
        elif isinstance(value, Instance):
            made = (name for block in _methods(value.of, "__init__") for name in block.bindings)
            names = [*value.given, *(name.removeprefix("self.") for name in made if name.startswith("self."))]
            held = (self._member(value, name) for name in names)
        return next((it for it in held if isinstance(it, GraphValue)), None)

    def _read(self, node: ast.expr, frame: Frame) -> CodeValue:
        self._steps += 1
        if self._steps > _MOST_STEPS or self._depth > _DEEPEST:  # Names may refer to each other.
            return None
        self._depth += 1
        try:
            value = self._evaluate(node, frame)
        finally:
            self._depth -= 1
        return None if isinstance(value, str) and (len(value) > _LONGEST_TEXT or "\0" in value) else value

    def _evaluate(self, node: ast.expr, frame: Frame) -> CodeValue:
        match node:
            case ast.Constant(str(text)):
                return text
            case ast.Name(name):
                return self._name(name, frame, getattr(node, "lineno", None))
            case ast.Attribute(inner, name):
                return self._attribute(self._read(inner, frame), name)
            case ast.Call():
                return self._call(node, frame)
            case ast.Await(inner) | ast.NamedExpr(_, inner) | ast.FormattedValue(inner, -1, None):
                return self._read(inner, frame)
            case ast.BoolOp(ast.Or(), choices):
                return _first(self._read(choice, frame) for choice in choices)
            case ast.IfExp(_, body, otherwise):
                return _first(self._read(choice, frame) for choice in (body, otherwise))
            case ast.BinOp(left, ast.Div(), right):
                return self._join([left, right], frame)
            case ast.BinOp(left, ast.Add(), right):
                return self._evaluate(ast.JoinedStr([left, right]), frame)
            case ast.JoinedStr(parts):
                texts = self._texts(parts, frame)
                return None if texts is None else "".join(texts)
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(levels))):
                return _parent(self._read(inner, frame), min(levels, _DEEPEST) + 1)
            case ast.Subscript(inner, key):
                return self._item(self._read(inner, frame), key, frame)
            case ast.Tuple() | ast.List() | ast.Dict():
                return Expression(node, frame)
        return None

    def _name(self, name: str, frame: Frame, line: int | None = None) -> CodeValue:
        block = frame.block
        if name == "__file__":
            return str(block.file)
        earlier = [it for it in block.bindings.get(name, ()) if line is None or it.line < line]
        if earlier:
            return self._bound(earlier[-1].value, frame) or self._alternative(name, frame, earlier[-1].line)
        if isinstance(block.node, Function) and name in _parameters(block.node):
            return self._argument(name, block.node, frame)
        if outer := block.parent:
            while isinstance(outer.node, ast.ClassDef) and outer.parent:
                outer = outer.parent
            return self._name(name, Frame(outer))
        for star in (it.value for it in block.bindings.get("*", ()) if isinstance(it.value, Import)):
            origin = self._imported(Import(star.module, None, star.level), block)
            if isinstance(origin, Path) and (value := self._attribute(origin, name)):
                return value
        return Outside(name)

    def _alternative(self, name: str, frame: Frame, line: int) -> CodeValue:
        """A graph is often given to a name in one branch, and None in the other."""
        values = (self._bound(it.value, frame) for it in frame.block.bindings[name] if it.line < line)
        return next((value for value in values if isinstance(value, GraphValue)), None)

    def _bound(self, value: ast.AST | Import, frame: Frame) -> CodeValue:
        if isinstance(value, Import):
            return self._imported(value, frame.block)
        if isinstance(value, ast.expr):
            return self._read(value, frame)
        assert isinstance(value, Function | ast.ClassDef)
        if any(isinstance(it, ast.Call) and last_name(it.func) == "entrypoint" for it in value.decorator_list):
            return GraphValue(compiled=True)
        return Frame(frame.block.inner(value))

    def _imported(self, wanted: Import, block: CodeBlock) -> CodeValue:
        module = self._modules.locate(wanted.module, wanted.level, block.file) or Outside(wanted.module)
        return self._attribute(module, wanted.name) if wanted.name else module

    def _argument(self, name: str, function: Function, frame: Frame) -> CodeValue:
        outer = frame.block.parent
        assert outer is not None
        if name in ("self", "cls") and isinstance(outer.node, ast.ClassDef):
            return frame.instance or Instance(outer)
        given = [frame.given] if frame.given is not None else self._callers(frame.block)
        if passed := [it[name] for it in given if name in it]:
            if value := _first(self._read(it.node, it.frame) for it in passed):
                return value
        elif (default := _parameters(function)[name]) and (value := self._read(default, Frame(outer))):
            return value
        # `settings: Settings` has at least the defaults of its class.
        annotation = next(it.annotation for it in _all_arguments(function) if it.arg == name)
        kind = annotation and self._read(
            annotation.left if isinstance(annotation, ast.BinOp) else annotation, Frame(outer)
        )
        return Instance(kind.block) if isinstance(kind, Frame) and isinstance(kind.block.node, ast.ClassDef) else None

    def _callers(self, function: CodeBlock) -> Iterator[Mapping[str, Expression]]:
        assert isinstance(function.node, Function) and function.parent
        callee = function.parent if function.node.name == "__init__" else function
        name = getattr(callee.node, "name", "")
        if name not in self._calls:
            calls = (it for module in self._modules.mentioning([name]) for it in module.calls())
            self._calls[name] = [(block, call) for block, call in calls if last_name(call.func) == name]
        for block, call in self._calls[name]:
            called = self._read(call.func, Frame(block))
            if isinstance(called, Frame) and called.block is callee:
                yield _given(call, function, Frame(block))

    def _attribute(self, value: CodeValue, name: str) -> CodeValue:
        match value:
            case Outside(dotted):
                return Outside(f"{dotted}.{name}")
            case str() if name == "parent":
                return _parent(value, 1)
            case Path():
                module = (file := file_of(value)) and self._modules.parse(file)
                found = self._read(ast.Name(name), Frame(module)) if module else None
                if found not in (None, Outside(name)):
                    return found
                return value / name if file_of(value / name) or os.path.isdir(value / name) else None
            case Frame(block) if isinstance(block.node, ast.ClassDef):
                return self._member(Instance(block), name)
            case Instance():
                return self._member(value, name)
        return None

    def _member(self, instance: Instance, name: str) -> CodeValue:
        kind = instance.of
        assert isinstance(kind.node, ast.ClassDef) and kind.parent
        if (kind, name) in self._inheriting:  # Classes may name each other as bases.
            return None
        for method in _methods(kind):
            frame = Frame(method, instance.given if getattr(method.node, "name", "") == "__init__" else None, instance)
            if value := _first(self._bound(it.value, frame) for it in method.bindings.get(f"self.{name}", [])[::-1]):
                return value
        if given := instance.given.get(name):
            return self._read(given.node, given.frame)
        bases = [self._read(base, Frame(kind.parent)) for base in kind.node.bases]
        if Outside("pydantic_settings.BaseSettings") in bases and (setting := self._variables.get(name.upper())):
            return setting
        if name not in kind.bindings:
            inherited = (Instance(base.block, instance.given) for base in bases if isinstance(base, Frame))
            self._inheriting.add((kind, name))
            value = _first(self._member(it, name) for it in inherited if isinstance(it.of.node, ast.ClassDef))
            self._inheriting.remove((kind, name))
            return value
        value = self._name(name, Frame(kind))
        if not isinstance(value, Frame) or not isinstance(value.block.node, Function):
            return value
        is_property = any(last_name(it).endswith("property") for it in value.block.node.decorator_list)
        return self._result(Frame(value.block, {}, instance)) if is_property else Frame(value.block, None, instance)

    def _item(self, value: CodeValue, key: ast.expr, frame: Frame) -> CodeValue:
        match value, key:
            case Outside(name), _ if name.endswith("environ"):
                return self._variables.get(str(self._read(key, frame)))
            case Expression(ast.Tuple(parts) | ast.List(parts), inner), ast.Constant(int(number)) if number < len(
                parts
            ):
                return self._read(parts[number], inner)
            case Expression(ast.Dict(keys, parts), inner), ast.Constant(wanted):
                pairs = zip(keys, parts, strict=True)
                return _first(self._read(part, inner) for it, part in pairs if getattr(it, "value", None) == wanted)
        return None

    def _call(self, call: ast.Call, frame: Frame) -> CodeValue:
        name = last_name(call.func)
        if isinstance(call.func, ast.Attribute):
            owner = self._read(call.func.value, frame)
            if isinstance(owner, GraphValue):
                chains = name.startswith(("add_", "set_", "with_config"))
                return GraphValue(True, owner.deep) if name == "compile" else owner if chains else None
            if isinstance(owner, str):
                rest = self._join(call.args, frame) if name == "joinpath" else None
                return os.path.join(owner, rest) if rest else owner if name in _SAME_PATH else None
            called = self._attribute(owner, name)
        else:
            called = self._read(call.func, frame)
        if isinstance(called, Outside):
            return self._library_call(called.name, call, frame)
        if not isinstance(called, Frame):
            return None
        self.followed.add(called.block.node)
        if isinstance(called.block.node, ast.ClassDef):
            return Instance(called.block, _given(call, next(_methods(called.block, "__init__"), None), frame))
        return self._result(Frame(called.block, _given(call, called.block, frame), called.instance))

    def _result(self, frame: Frame) -> CodeValue:
        """The last `return` is the usual one: those before it tend to be for special cases."""
        results = [it.value for it in frame.block.nodes if isinstance(it, ast.Return | ast.Yield) and it.value]
        return _first(self._read(result, frame) for result in reversed(results))

    def _library_call(self, dotted: str, call: ast.Call, frame: Frame) -> CodeValue:
        name, options = dotted.rpartition(".")[2], {it.arg: it.value for it in call.keywords}
        if name in (*AGENT_MAKERS, *GRAPH_BUILDERS) and (dotted == name or dotted.startswith(_LIBRARIES)):
            return GraphValue(name in AGENT_MAKERS, name in DEEP_AGENT_MAKERS)
        if name in ("cwd", "getcwd", "home"):
            return "~" if name == "home" else "."
        if name in ("Field", "field"):
            maker = options.get("default_factory")
            made = maker and (maker.body if isinstance(maker, ast.Lambda) else ast.Call(maker, [], []))
            return _first(self._read(it, frame) for it in (*call.args[:1], options.get("default"), made) if it)
        if not call.args:
            return None
        if dotted.endswith(("getenv", "environ.get")):
            defaults = (self._read(it, frame) for it in (*call.args[1:], options.get("default")) if it)
            return self._variables.get(str(self._read(call.args[0], frame))) or _first(defaults)
        if name == "dirname":
            return _parent(self._read(call.args[0], frame), 1)
        if dotted in ("asyncio.run", "typing.cast"):
            return self._read(call.args[-1], frame)
        return self._join(call.args, frame) if name in _JOINING else None

    def _texts(self, nodes: list[ast.expr], frame: Frame) -> list[str] | None:
        texts = [text for node in nodes if isinstance(text := self._read(node, frame), str)]
        return texts if len(texts) == len(nodes) else None

    def _join(self, nodes: list[ast.expr], frame: Frame) -> str | None:
        parts = self._texts(nodes, frame)
        return None if parts is None else os.path.join("", *filter(None, parts))


def _first(values: Iterable[CodeValue]) -> CodeValue:
    """The first that is known. Of a library's object, nothing is."""
    return next((value for value in values if value and not isinstance(value, Outside)), None)


def _parent(path: CodeValue, levels: int) -> str | None:
    return os.path.normpath(os.path.join(path, *[".."] * levels)) if isinstance(path, str) else None


def _methods(kind: CodeBlock, name: str | None = None) -> Iterator[CodeBlock]:
    return (kind.inner(it) for it in kind.node.body if isinstance(it, Function) and name in (None, it.name))


def _all_arguments(function: Function) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def _parameters(function: Function) -> dict[str, ast.expr | None]:
    """Each with its default."""
    arguments, defaults = _all_arguments(function), [*function.args.defaults, *function.args.kw_defaults]
    padded = [None] * (len(arguments) - len(defaults)) + defaults
    return {argument.arg: default for argument, default in zip(arguments, padded, strict=True)}


def _given(call: ast.Call, callee: CodeBlock | None, frame: Frame) -> dict[str, Expression]:
    """A call's arguments by name. A class with no `__init__` takes them under their numbers."""
    names = list(map(str, range(len(call.args))))
    if callee and isinstance(callee.node, Function):
        names = [name for name in _parameters(callee.node) if name not in ("self", "cls")]
    given = dict(zip(names, call.args, strict=False)) | {it.arg: it.value for it in call.keywords if it.arg}
    return {name: Expression(node, frame) for name, node in given.items()}
