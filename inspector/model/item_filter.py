"""Which Store items to list, and in what order: `orgs.*.users`, `refund category=billing confidence<0.3 age<1d`."""

import json
import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from heapq import nlargest, nsmallest
from itertools import takewhile
from typing import Any, Literal, TypeVar

from inspector.model.cleanup_rule import ANY_LABEL, parse_age
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, Namespace, parse_namespace

T = TypeVar("T")
Pattern = tuple[str | None, ...]
"""A namespace and all below it. None stands for any one label."""
FieldPath = tuple[str, ...]
Scalar = str | int | float | bool | None

_LONGEST_FILTER = 1_000
_STAR = "\\" + ANY_LABEL
_QUOTES = str.maketrans("“”", '""')
_NAME = r'(?:"[^"]*"|[^\s"<>=!:/])+'
_TERM = re.compile(rf'(?:({_NAME})\s*(<=|>=|!=|==|=|<|>)\s*("[^"]*"|[^\s"<>=]*)|("[^"]*"|[^\s"]+))(?:\s+|\Z)')
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_AGE = re.compile(r"[0-9.]+[a-zA-Z]+")
_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SORTED_KINDS = {int: 0, float: 0, str: 1, bool: 2}


@dataclass(frozen=True, slots=True)
class FieldTest:
    """A comparison of the field whose path ends in `path`, at any depth. A list passes if one of its entries does.

    `values` are the readings of what was typed: `=3` finds the number and the text. Only like kinds compare.
    """

    path: FieldPath
    operator: str
    values: tuple[Scalar, ...]

    def passes(self, nodes: Iterable[Any]) -> bool:
        found = [*nodes]
        for name in self.path:
            found = [node[name] for node in _entries(found) if type(node) is dict and name in node]
        compare: Callable[[Any, Any], bool] = _ORDERINGS.get(self.operator, operator.eq)
        pairs = ((stored, value) for stored in _entries(_entries(found)) for value in self.values)
        holds = any(_kind(stored) == _kind(value) and compare(stored, value) for stored, value in pairs)
        return bool(found) and not holds if self.operator == "!=" else holds


@dataclass(frozen=True, slots=True)
class TimeTest:
    """`age` is the time since the last update, and `expires` the time that a live item has left."""

    of: Literal["age", "expires"]
    under: bool
    span: timedelta


@dataclass(frozen=True)
class ItemFilter:
    """An item must pass every part. A word is looked for in its key and its values, in either case."""

    pattern: Pattern = ()
    words: tuple[str, ...] = ()
    fields: tuple[FieldTest, ...] = ()
    times: tuple[TimeTest, ...] = ()
    expiry: tuple[Literal["past", "never"], ...] = ()

    @property
    def scope(self) -> ItemQuery:
        """A namespace that holds every match."""
        return ItemQuery(tuple(label or "" for label in takewhile(lambda label: label is not None, self.pattern)))

    @property
    def reads_values(self) -> bool:
        return bool(self.words or self.fields)

    @property
    def is_only_pattern(self) -> bool:
        return self == ItemFilter(self.pattern)

    def covers(self, namespace: Namespace) -> bool:
        pairs = zip(self.pattern, namespace, strict=False)
        return len(namespace) >= len(self.pattern) and all(wanted in (None, label) for wanted, label in pairs)

    def matches(self, item: Item, now: datetime) -> bool:
        states = {"past": item.expired, "never": item.expires_at is None}
        return (
            self.covers(item.namespace)
            and all(states[state] for state in self.expiry)
            and all(_in_time(test, item, now) for test in self.times)
            and self.holds(item.key, item.value)
        )

    def holds(self, key: str, value: Any) -> bool:
        """Whether an item passes the words and the field tests."""
        nodes = _nodes(value) if self.reads_values else []
        return all(test.passes(nodes) for test in self.fields) and all(
            search(key) or any(search(it) if type(it) is str else _kind(it) is int and it == number for it in nodes)
            for search, number in self._searches
        )

    @cached_property
    def _searches(self) -> list[tuple[Callable[[str], object], float | None]]:
        return [(re.compile(word_regex(word)).search, as_number(word)) for word in self.words]


@dataclass(frozen=True, slots=True)
class ItemOrder:
    """`field` is a whole path. Items that lack what is sorted by come last, and ties are in key order."""

    by: Literal["key", "updated", "expires", "size", "field"] = "key"
    descending: bool = False
    field: FieldPath = ()

    def of(self, item: Item) -> Any:
        if self.by == "key":
            return item.namespace, item.key
        if self.by == "field":
            return self.of_value(item.value)
        time = item.updated_at if self.by == "updated" else item.expires_at
        return len(item.raw) if self.by == "size" else time

    def of_value(self, value: Any) -> tuple[int, Any] | None:
        """Numbers come before texts, and those before true and false."""
        for name in self.field:
            value = value.get(name) if type(value) is dict else None
        return (_SORTED_KINDS[type(value)], value) if type(value) in _SORTED_KINDS and value == value else None

    def first(self, things: Iterable[T], count: int, sorted_by: Callable[[T], Any]) -> list[T]:
        """The first of things that come in key order, holding no more than `count` of them."""

        def key(thing: T) -> tuple[bool, Any]:
            value = sorted_by(thing)
            return (value is None) != self.descending, value

        return (nlargest if self.descending else nsmallest)(count, things, key=key)


def parse_pattern(text: str) -> Pattern:
    """`*` is any label, and `\\*` the label that is a star."""
    labels = parse_namespace(text.strip().removesuffix("."))
    return tuple(None if label == ANY_LABEL else ANY_LABEL if label == _STAR else label for label in labels)


def pattern_labels(pattern: Pattern) -> Namespace:
    """As `parse_pattern` reads them."""
    return tuple(ANY_LABEL if label is None else _STAR if label == ANY_LABEL else label for label in pattern)


def parse_filter(text: str, pattern: Pattern = ()) -> ItemFilter:
    if len(text) > _LONGEST_FILTER:
        raise BadInputError(tr("A filter can have up to {0:,} characters.").format(_LONGEST_FILTER))
    wanted = ItemFilter(pattern)
    for name, sign, value, word in (term.groups() for term in _terms(text)):
        if word is not None:
            wanted = replace(wanted, words=(*wanted.words, *filter(None, [word.strip('"')])))
        elif not value:
            raise BadInputError(tr("{0} needs a value after it, like confidence<0.3.").format(name + sign))
        elif name == "expires" and sign in ("=", "==") and value in ("past", "never"):
            wanted = replace(wanted, expiry=(*wanted.expiry, "past" if value == "past" else "never"))
        elif name in ("age", "expires") and sign in _ORDERINGS and _AGE.fullmatch(value):
            test = TimeTest("age" if name == "age" else "expires", sign[0] == "<", parse_age(value))
            wanted = replace(wanted, times=(*wanted.times, test))
        else:
            path = tuple(part.strip('"') for part in re.findall(r'"[^"]*"|[^."]+', name)) or (name,)
            field = FieldTest(path, "=" if sign == "==" else sign, _readings(value, ordered=sign in _ORDERINGS))
            wanted = replace(wanted, fields=(*wanted.fields, field))
    return wanted


def with_term(text: str, name: str, term: str) -> str:
    """The filter's text with `term` in place of any comparisons of `name`."""
    return " ".join(filter(None, [*(it[0].strip() for it in _terms(text) if it[1] != name), term]))


def field_term(path: FieldPath, value: str) -> str | None:
    """What to type to find this value in this field, if it can be typed."""
    if re.search('["“”]', "".join((*path, value))):
        return None
    name = ".".join(part if re.fullmatch(r"[\w-]+", part) and part != "expires" else f'"{part}"' for part in path)
    return f"{name}={value}" if re.fullmatch(r"[^\s<>=]+", value) else f'{name}="{value}"'


def word_regex(word: str) -> str:
    """It names both cases of each letter, so that Python and a database of any locale find the same."""

    def either(letter: str) -> str:
        cases = sorted({case for case in (letter, letter.lower(), letter.upper()) if len(case) == 1})
        return f"[{''.join(cases)}]" if len(cases) > 1 else re.escape(letter)

    return "".join(map(either, word))


def as_number(text: str) -> int | float | None:
    if not _NUMBER.fullmatch(text):
        return None
    number = int(text) if text.lstrip("+-").isdigit() else float(text)
    return None if isinstance(number, float) and math.isinf(number) else number


def _terms(text: str) -> Iterator[re.Match[str]]:
    text, at = text.translate(_QUOTES).strip(), 0
    while at < len(text):
        if not (term := _TERM.match(text, at)):
            raise BadInputError(tr("Close the quotation mark in {0}, and leave a space after it.").format(text[at:]))
        yield term
        at = term.end()


def _readings(typed: str, *, ordered: bool) -> tuple[Scalar, ...]:
    if typed.startswith('"'):
        return (typed[1:-1],)
    if (number := as_number(typed)) is not None:
        return (number,) if ordered else (number, typed)
    return (
        (json.loads(typed.lower()), typed) if typed.lower() in ("true", "false", "null") and not ordered else (typed,)
    )


def _kind(value: Any) -> type:
    return int if type(value) is float else type(value)


def _entries(values: Iterable[Any]) -> Iterator[Any]:
    return (entry for value in values for entry in (value if type(value) is list else (value,)))


def _nodes(value: Any) -> list[Any]:
    """The value and everything inside it."""
    nodes = [value]
    for node in nodes:
        if type(node) is dict:
            nodes += node.values()
        elif type(node) is list:
            nodes += node
    return nodes


def _in_time(test: TimeTest, item: Item, now: datetime) -> bool:
    if test.of == "age":
        return item.updated_at is not None and (now - item.updated_at < test.span) == test.under
    return item.expires_at is not None and not item.expired and (item.expires_at - now < test.span) == test.under
