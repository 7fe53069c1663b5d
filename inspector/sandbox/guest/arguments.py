"""Fills what an agent asks for, from the run's context: a factory's parameters, a graph's input, a context class."""

import dataclasses
import inspect
import re
import types
import typing
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from .channel import Packet
from .language import tr
from .remedies import MissingValueError

_EMPTY = inspect.Parameter.empty
# What the sandbox supplies, by the parameter's name or else by its type's.
_ROLES = {
    "checkpointer": r"(checkpointer|saver|checkpoint_saver):.*|.*:.*(Saver|Checkpointer)\b.*",
    "store": r"store:.*|.*:.*\b(Base|InMemory|(Async)?Postgres|(Async)?Sqlite)Store\b.*",
    "runtime": r"runtime:.*|.*:.*Runtime\b.*",
    "config": r"(_?(run_|runnable_)?config|conf|cfg|_):.*|.*:.*RunnableConfig\b.*",
    "model": r"(chat_)?(model|llm):(.*(Model|Chat|LLM|Any).*)?|.*:.*BaseChatModel\b.*",
}


def call_factory(factory: Any, values: Packet, supplied: Mapping[str, Any]) -> Any:
    """`supplied` has an object for each role. A default stands, unless the context names the parameter."""
    parameters = [
        it
        for it in inspect.signature(factory).parameters.values()
        if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)
    ]
    given = {it.name: _argument(it, factory, values, supplied) for it in parameters}
    if missing := [name for name, value in given.items() if value is _EMPTY]:
        said = tr("The factory {0} needs a value for {1}.")
        raise MissingValueError(said.format(getattr(factory, "__name__", ""), ", ".join(missing)), missing)
    by_position = [given.pop(it.name) for it in parameters if it.kind is it.POSITIONAL_ONLY]
    return factory(*by_position, **given)


def _argument(parameter: inspect.Parameter, factory: Any, values: Packet, supplied: Mapping[str, Any]) -> Any:
    name, default = parameter.name, parameter.default
    annotation = _resolved(parameter.annotation, factory)
    choices = typing.get_args(annotation) if typing.get_origin(annotation) in (typing.Union, types.UnionType) else ()
    kind = next((it for it in choices if it is not type(None)), annotation)
    if name in values:
        return converted(name, values[name], annotation)
    if (fields := fields_of(kind)) is not None and "Runtime" not in kind.__name__:
        own = {field: values[field] for field in fields if field in values}
        if default is _EMPTY or (own and default is None):
            return make(kind, values)
        return (
            make(kind, {field: getattr(default, field) for field in fields} | own)
            if own and isinstance(default, kind)
            else default
        )
    described = f"{name}:{'' if annotation is _EMPTY else annotation}"
    role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, described)), None)
    is_unset = default is _EMPTY or (name in supplied and name != "model" and (default is None or default == {}))
    if role and is_unset and kind not in (str, int, bool, Path):
        return supplied[role]
    if default is _EMPTY and type(None) in choices:
        return None
    return supplied["config"] if default is _EMPTY and _takes_config(factory, name, annotation) else default


def _takes_config(factory: Any, name: str, annotation: Any) -> bool:
    """A server hands the config to a factory's only parameter, whatever that is called."""
    if len(inspect.signature(factory).parameters) != 1:
        return False
    if annotation is not _EMPTY:
        return bool(re.search(r"dict|Mapping|Any", str(annotation), re.IGNORECASE))
    try:
        source = inspect.getsource(factory)
    except (OSError, TypeError):
        return True
    return bool(re.search("configurable|metadata", source)) or len(re.findall(rf"\b{name}\b", source)) == 1


def _resolved(annotation: Any, owner: Any) -> Any:
    """One at a time, since some name types that are imported only for the type checker."""
    if isinstance(annotation, str):
        with suppress(Exception):
            holder = types.SimpleNamespace(__annotations__={"it": annotation})
            return typing.get_type_hints(holder, vars(inspect.getmodule(inspect.unwrap(owner))))["it"]
    return annotation


def converted(name: str, value: Any, annotation: Any) -> Any:
    """What was typed, as the type that is asked for: `3` for an int, a path for a `Path`, JSON for a dict."""
    try:
        adapter: Any = TypeAdapter(annotation)
        return adapter.validate_python(value)
    except ValidationError as error:
        with suppress(ValidationError):
            if isinstance(value, str):
                return adapter.validate_json(value)
        said = tr("The value of {0} doesn't fit ({1}).").format(name, error.errors()[0]["msg"])
        raise MissingValueError(said, [name]) from None
    except Exception:
        return value  # Pydantic doesn't know the type, or there is none.


def fields_of(kind: Any) -> dict[str, bool] | None:
    """Of a dataclass or a Pydantic model: whether each field must be given."""
    if not isinstance(kind, type) or hasattr(kind, "invoke"):
        return None
    if dataclasses.is_dataclass(kind):
        unset = dataclasses.MISSING
        return {
            it.name: it.default is unset and it.default_factory is unset for it in dataclasses.fields(kind) if it.init
        }
    if not hasattr(kind, "model_fields"):
        return None
    # A settings class fills itself from the environment.
    return {
        name: it.is_required() and not hasattr(kind, "settings_customise_sources")
        for name, it in kind.model_fields.items()
    }


def make(kind: Any, values: Packet) -> Any:
    """An object of a class that has `fields_of`, from the values that it has fields for."""
    fields = fields_of(kind) or {}
    if missing := [name for name, required in fields.items() if required and name not in values]:
        raise MissingValueError(
            tr("The agent's {0} needs a value for {1}.").format(kind.__name__, ", ".join(missing)), missing
        )
    return kind(**_typed(kind, {name: values[name] for name in fields if name in values}))


def _typed(kind: Any, values: Packet) -> Packet:
    hints: Packet = {}
    with suppress(Exception):
        hints = typing.get_type_hints(kind)
    return {name: converted(name, value, hints.get(name, Any)) for name, value in values.items()}


def input_fields(graph: Any) -> dict[str, bool] | None:
    """Whether each field of a graph's input must be given. None for a graph that declares none."""
    builder = getattr(graph, "builder", None)
    schema = getattr(builder, "input_schema", None)
    names = [name for name in getattr(builder, "schemas", {}).get(schema, ()) if name != "__root__"]
    return {name: (fields_of(schema) or {}).get(name, False) for name in names} or None


def graph_input(graph: Any, messages: list[Any], values: Packet, *, is_first: bool) -> Any:
    """The turn's messages, and the context's values for the fields of those names. Later turns may need none."""
    fields = input_fields(graph)
    if fields is None:
        is_list = "__root__" in graph.channels and hasattr(graph.channels["__root__"], "operator")
        return messages if is_list else {**values, "messages": messages}
    named = {name: value for name, value in values.items() if name in fields and name not in ("messages", "files")}
    given = _typed(graph.builder.input_schema, named) | ({"messages": messages} if "messages" in fields else {})
    if is_first and (missing := [name for name, required in fields.items() if required and name not in given]):
        raise MissingValueError(tr("The graph's input needs a value for {0}.").format(", ".join(missing)), missing)
    if is_first and not given:
        said = tr("The graph takes no messages; its input has the fields {0}.").format(", ".join(fields))
        raise MissingValueError(said, list(fields)[:1])
    return given
