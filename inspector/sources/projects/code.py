"""What a project's code shows without being run: its agents, its programs, and where it keeps things."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from inspector.sources.cancellation import Cancellation
from inspector.sources.projects.modules import CodeBlock, Definition, Import, Modules, last_name, own_nodes
from inspector.sources.projects.values import AGENT_MAKERS, GRAPH_BUILDERS, Frame, GraphValue, Outside, ValueReader

_MAKERS = (*AGENT_MAKERS, *GRAPH_BUILDERS)
_NO_AGENT = re.compile(r"main|\w*Middleware")
_RUNNING = ("invoke", "ainvoke", "stream", "astream", "astream_events")
_DISK_BACKENDS = ("FilesystemBackend", "LocalShellBackend")
_CONNECTING = (
    "from_conn_string",
    "connect",
    "ConnectionPool",
    "AsyncConnectionPool",
    "MongoClient",
    "AsyncMongoClient",
    "from_url",
    "RedisSaver",
    "AsyncRedisSaver",
    "ShallowRedisSaver",
    "AsyncShallowRedisSaver",
    "AsyncRedisStore",
)
_ADDRESS_OPTIONS = ("conn_string", "conninfo", "database", "redis_url", "url")
_REDIS_DEFAULTS: Mapping[str, object] = {"host": "localhost", "port": 6379, "db": 0, "ssl": False, "username": ""}
_DATABASE_LIBRARIES = ("langgraph", "sqlite3", "aiosqlite", "psycopg", "pymongo", "redis")


@dataclass(frozen=True, slots=True)
class FoundAgent:
    """A top-level name that gives a graph: a variable, or else a function or class to call."""

    file: Path
    name: str
    deep: bool
    factory: bool


@dataclass(frozen=True, slots=True)
class Mention:
    """A path or URL that the code gives to a backend or a database, and where it does."""

    text: str
    file: Path
    line: int


class ProjectCode:
    def __init__(
        self, folder: Path, files: Iterable[Path], variables: Mapping[str, str], cancellation: Cancellation
    ) -> None:
        """`variables` answer for `os.environ`."""
        self._modules = Modules(folder, files)
        self._reader = ValueReader(self._modules, variables)
        self._cancellation = cancellation

    def agents(self) -> list[FoundAgent]:
        """The likeliest first. A factory is left out where a variable holds what it makes."""
        found: dict[FoundAgent, ast.AST] = {}
        held: set[ast.AST] = set()
        inner: set[ast.AST] = set()
        seen: set[CodeBlock] = set()
        words: Iterable[str] = (*_MAKERS, "entrypoint")
        while modules := [module for module in self._mentioning(words) if module not in seen]:
            seen.update(modules)
            for module in modules:
                for agent, node in self._agents_in(module):
                    found[agent] = node
                    (inner if agent.factory else held).update(self._reader.followed - {node})
            words = {agent.name for agent in found if agent.factory}
        agents = (agent for agent, node in found.items() if node not in held)
        return sorted(agents, key=lambda it: (not it.deep, it.factory, found[it] in inner, len(it.file.parts)))

    def agents_in(self, file: Path) -> list[FoundAgent]:
        """The variables of one file, or else its factories."""
        module = self._modules.parse(file)
        agents = [agent for agent, _ in self._agents_in(module)] if module else []
        return [agent for agent in agents if not agent.factory] or agents

    def programs(self) -> list[Path]:
        """The scripts that run an agent when they are started."""
        return [module.file for module in self._mentioning(_RUNNING) if self._starts(module) and self._runs(module)]

    def disk_roots(self) -> Iterator[Mention]:
        for block, call in self._library_calls(_DISK_BACKENDS, ("",)):
            given = [*call.args[:1], *(it.value for it in call.keywords if it.arg in ("root_dir", None))]
            if isinstance(root := self._reader.read(given[0], block) if given else ".", str):
                yield Mention(root, block.file, call.lineno)

    def databases(self) -> Iterator[Mention]:
        for block, call in self._library_calls(_CONNECTING, _DATABASE_LIBRARIES):
            given = [*call.args[:1], *(it.value for it in call.keywords if it.arg in _ADDRESS_OPTIONS)]
            if given and isinstance(address := self._reader.read(given[0], block), str):
                yield Mention(address, block.file, call.lineno)
        for block, call in self._library_calls(("Redis", "StrictRedis"), ("redis",)):
            if address := self._redis_url(block, call):
                yield Mention(address, block.file, call.lineno)

    def _redis_url(self, block: CodeBlock, call: ast.Call) -> str | None:
        """For a client that is given its address in parts, if all of them are known."""
        nodes: dict[str | None, ast.expr] = dict(zip(("host", "port", "db"), call.args, strict=False))
        nodes |= {it.arg: it.value for it in call.keywords}
        if nodes.keys() & {None, "connection_pool", "unix_socket_path"}:
            return None
        parts = dict(_REDIS_DEFAULTS)
        for name in parts.keys() & nodes.keys():
            match nodes[name]:
                case ast.Constant(value):
                    parts[name] = value
                case ast.Call(ast.Name("int"), [node]) | node:
                    parts[name] = self._reader.read(node, block)
        if not all(isinstance(part, str | int) for part in parts.values()):
            return None
        user = f"{parts['username']}@" if parts["username"] else ""
        return f"redis{'s' if parts['ssl'] else ''}://{user}{parts['host']}:{parts['port']}/{parts['db']}"

    def _mentioning(self, words: Iterable[str]) -> Iterator[CodeBlock]:
        for module in self._modules.mentioning(words):
            self._cancellation.check()
            yield module

    def _library_calls(
        self, names: tuple[str, ...], libraries: tuple[str, ...]
    ) -> Iterator[tuple[CodeBlock, ast.Call]]:
        for module in self._mentioning(names):
            aliases = {name for name, bound in module.bindings.items() if getattr(bound[0].value, "name", "") in names}
            for block, call in module.calls():
                called = self._reader.read(call.func, block) if last_name(call.func) in (*names, *aliases) else None
                if isinstance(called, Outside) and called.name.startswith(libraries):
                    yield block, call

    def _agents_in(self, module: CodeBlock) -> Iterator[tuple[FoundAgent, ast.AST]]:
        # What `if __name__ == "__main__":` makes isn't there when the file is imported.
        guarded = {node for it in module.node.body if _is_main_guard(it) for node in own_nodes([it])}
        for name, bindings in module.bindings.items():
            nodes = [it.value for it in bindings if not isinstance(it.value, Import) and it.value not in guarded]
            if not nodes or isinstance(nodes[-1], ast.Name):
                continue
            value = self._reader.read(ast.Name(name), module)
            if isinstance(value, GraphValue) and value.compiled:
                yield FoundAgent(module.file, name, value.deep, factory=False), nodes[-1]
            elif isinstance(value, Frame) and isinstance(nodes[-1], Definition) and not _NO_AGENT.fullmatch(name):
                made = self._reader.read(ast.Call(ast.Name(name), [], []), module)
                if graph := self._reader.graph_in(made):
                    yield FoundAgent(module.file, name, graph.deep, factory=True), nodes[-1]

    def _starts(self, module: CodeBlock) -> bool:
        """Whether running the file does more than define things."""
        return any(map(_is_main_guard, module.node.body)) or any(
            last_name(node.func) in _RUNNING or self._is_own_function(node, module)
            for statement in module.nodes
            if isinstance(statement, ast.Expr | ast.For | ast.Assign)
            for node in own_nodes([statement])
            if isinstance(node, ast.Call) and (isinstance(statement, ast.Expr) or last_name(node.func) in _RUNNING)
        )

    def _is_own_function(self, call: ast.Call, module: CodeBlock) -> bool:
        return any(isinstance(it.value, Definition) for it in module.bindings.get(last_name(call.func), ()))

    def _runs(self, module: CodeBlock) -> bool:
        builds = any(last_name(call.func) in _MAKERS for _, call in module.calls())
        return any(
            builds or isinstance(self._reader.read(call.func.value, block), GraphValue)
            for block, call in module.calls()
            if isinstance(call.func, ast.Attribute) and call.func.attr in _RUNNING
        )


def _is_main_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return True
    return False
