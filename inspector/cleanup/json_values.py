"""JSON that a person typed, accepted only if the Store reads it back as typed.

Numbers are carried as their text, so that none is rounded on the way.
"""

import json
import math
import re
from decimal import Decimal
from functools import partial
from typing import Any

import orjson

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.text import one_line
from inspector.sources.writable.protocols import JsonLimits

# orjson, with which `SqliteStore` writes, goes no deeper, so the agent could never save a deeper value again.
_DEEPEST = 254
_64_BITS = range(-(2**63), 2**64)
_SURROGATE = re.compile("[\ud800-\udfff]")


def checked_json(text: str, limits: JsonLimits) -> str:
    """The object in `text`, spelled as compactly as the Store itself would."""
    try:
        value = json.loads(
            text,
            parse_int=partial(_whole_number, limits),
            parse_float=partial(_fraction, limits),
            parse_constant=_refuse_constant,
            object_pairs_hook=_object,
        )
    except ValueError as error:
        raise BadInputError(tr("That is not valid JSON ({0}); correct it and try again.").format(error)) from None
    except RecursionError:
        raise _too_deep() from None
    if not isinstance(value, dict):
        raise BadInputError(tr('A Store value must be a JSON object; wrap it like {"value": ...}.'))
    return checked_value(value, limits)


def checked_value(value: dict[str, Any], limits: JsonLimits) -> str:
    """The value as JSON text, if the Store can hold it."""
    pending: list[tuple[Any, int]] = [(value, 1)]
    while pending:
        part, depth = pending.pop()
        if isinstance(part, str):
            _check_text(part, limits)
        elif isinstance(part, list | dict):
            if depth > _DEEPEST:
                raise _too_deep()
            pending += ((child, depth + 1) for child in ([*part, *part.values()] if isinstance(part, dict) else part))
    return orjson.dumps(value).decode()


def exact_value(raw: bytes) -> Any:
    """Stored JSON, with numbers that `checked_value` writes back digit for digit."""
    return json.loads(raw, parse_int=orjson.Fragment, parse_float=orjson.Fragment, parse_constant=_refuse_constant)


def indented(raw: bytes) -> bytes:
    """Stored JSON laid out for editing, or as it is if it is damaged."""
    try:
        return orjson.dumps(exact_value(raw), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    except (ValueError, TypeError, RecursionError, BadInputError):
        return raw


def _whole_number(limits: JsonLimits, text: str) -> orjson.Fragment:
    nearest = float(text)
    if math.isinf(nearest) or (limits.rounds_past_64_bits and int(text) not in _64_BITS and nearest != int(text)):
        raise _out_of_range(text)
    return orjson.Fragment(text)


def _fraction(limits: JsonLimits, text: str) -> orjson.Fragment:
    nearest = float(text)
    digits, has_exponent, _ = text.lower().partition("e")
    if math.isinf(nearest) or (nearest == 0 and digits.strip("-0.")):
        raise _out_of_range(text)
    if limits.drops_exponents and has_exponent:
        # The Store would turn 1e30 into a whole number, which is not equal to it.
        text = f"{Decimal(repr(nearest)):f}"
        text += "" if "." in text else ".0"
    return orjson.Fragment(text)


def _refuse_constant(name: str) -> None:
    raise BadInputError(tr("{0} is not a JSON value; use null, or put it in quotes.").format(name))


def _object(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a repeated field, Python reads the last, and SQLite's filters the first."""
    made: dict[str, Any] = {}
    for name, value in fields:
        if name in made:
            raise BadInputError(tr('The field "{0}" is given twice; remove one.').format(one_line(name, 60)))
        made[name] = value
    return made


def _check_text(text: str, limits: JsonLimits) -> None:
    if half := _SURROGATE.search(text):
        said = tr("{0} is only half of a character, which the Store can't read; remove it.")
        raise BadInputError(said.format(one_line(half[0])))
    if limits.refuses_nul and "\0" in text:
        raise BadInputError(tr("This Store can't hold a NUL character in JSON; remove it and try again."))


def _out_of_range(number: str) -> BadInputError:
    said = tr("The Store can't read the number {0} back as it is; put it in quotes.")
    return BadInputError(said.format(one_line(number, 40)))


def _too_deep() -> BadInputError:
    return BadInputError(tr("The value is nested more than {0} levels deep; flatten it.").format(_DEEPEST))
