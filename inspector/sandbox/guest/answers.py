"""The scripted model's answer where a graph asks for structured output, which no text would satisfy."""

import functools
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.utils.function_calling import convert_to_json_schema

from .channel import Packet, host
from .hooks import calls
from .hooks.models import ScriptedModel, chooser
from .hooks.patching import for_every_subclass
from .language import tr

_DEEPEST = 8


def install() -> None:
    _answer_for(BaseChatModel)
    for_every_subclass(BaseChatModel, _answer_for)


def _answer_for(model_class: Any) -> None:
    if (original := vars(model_class).get("with_structured_output")) is None:
        return

    @functools.wraps(original)
    def with_structured_output(self: Any, schema: Any = None, *args: Any, **options: Any) -> Any:
        real = original(self, schema, *args, **options)

        def answer(_given: Any) -> Any:
            # A lambda that returns a runnable runs it.
            if schema is None or not isinstance(chooser.model_for(self), ScriptedModel):
                return real
            parsed = _scripted(schema)
            return (
                {"raw": AIMessage(""), "parsed": parsed, "parsing_error": None}
                if options.get("include_raw")
                else parsed
            )

        return RunnableLambda(answer)

    model_class.with_structured_output = with_structured_output


def _scripted(schema: Any) -> Any:
    """The arguments of the script's next call, if its tool is named like the schema, over the plainest that fit."""
    described = convert_to_json_schema(schema)
    name, values = described.get("title"), _plainest(described, described, 0)
    waiting = chooser.steps.get(calls.current_key())
    if waiting and [call["tool"] for call in waiting[0]] == [name]:
        call = chooser.next_step()[0]
        with calls.watching({"id": call["id"], "name": name, "args": call["args"]}):
            values |= call["args"]
    else:
        said = tr("The scripted model made up its {0}; to choose it, script a call of that name.")
        host.send("notice", message=said.format(name))
    return schema.model_validate(values) if hasattr(schema, "model_validate") else values


def _plainest(part: Packet, whole: Packet, depth: int) -> Any:
    if depth > _DEEPEST:
        return None
    if "$ref" in part:
        return _plainest(whole.get("$defs", {}).get(part["$ref"].rpartition("/")[2], {}), whole, depth + 1)
    if fixed := [part[name] for name in ("const", "default") if name in part] or part.get("enum"):
        return fixed[0]
    if choices := part.get("anyOf") or part.get("oneOf") or part.get("allOf"):
        return _plainest(choices[0], whole, depth + 1)
    match part.get("type", "object"):
        case "object":
            fields = part.get("properties", {})
            return {name: _plainest(fields.get(name, {}), whole, depth + 1) for name in part.get("required", ())}
        case "array":
            return [_plainest(part.get("items", {}), whole, depth + 1)] * int(part.get("minItems", 0))
        case "string":
            return "scripted".ljust(part.get("minLength", 0), ".")[: part.get("maxLength")]
        case "integer" | "number":
            return part.get("minimum", part.get("exclusiveMinimum", -1) + 1)
        case "boolean":
            return True
    return None
