"""The TOML files that people type, which are scripts and saved connections. Each mistake is named by its line."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from inspector.model.address import PLACES
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.routes import Route, make_route
from inspector.settings.text_files import read_text_file

_DEEPEST = 64
_HEADING = r"\s*\[\[?([\w.\s\"']+)\]\]?\s*(?:#.*)?$"
_STRING_OR_COMMENT = r'(?s)"""(?:\\.|[^\\])*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^\\"\n])*"|\'[^\'\n]*\'|#[^\n]*'


def read_table(path: Path) -> "TomlTable":
    import tomllib

    text = read_text_file(path)
    try:
        document = tomllib.loads(text)
    except ValueError as error:
        raise _invalid(path, text, error) from None
    except RecursionError:
        document = None
    if document is None or _is_too_deep(document):
        raise BadInputError(tr("{0} is nested more than {1} levels deep; flatten it.").format(path, _DEEPEST))
    return TomlTable(document, _File(path, text))


def _invalid(path: Path, text: str, error: ValueError) -> BadInputError:
    """Pasting brings no-break spaces and curly quotes, which look right."""
    if at := re.search(r"at line (\d+), column (\d+)\)$", str(error)):
        character = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :][:1]
        if not (character.isascii() or character.isalnum()):
            said = tr("{0}, line {1}: TOML does not allow the character {2} there; type that part again.")
            return BadInputError(said.format(path, at[1], unicodedata.name(character, ascii(character))))
    return BadInputError(tr("{0} is not valid TOML: {1}; correct that line.").format(path, error))


class _File:
    """The parser keeps no positions, so they are found in the text."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self._text = text

    @cached_property
    def _lines(self) -> list[str]:
        """Without comments and long strings, whose text could pass for a heading or a key."""

        def blanked(found: re.Match[str]) -> str:
            return "" if found[0][0] == "#" else "\n" * found[0].count("\n") or found[0]

        return re.sub(_STRING_OR_COMMENT, blanked, self._text).split("\n")

    @cached_property
    def _unclaimed(self) -> dict[str, list[int]]:
        headings: dict[str, list[int]] = {}
        for number, line in enumerate(self._lines, 1):
            if found := re.match(_HEADING, line):
                headings.setdefault(re.sub(r"[\s\"']", "", found[1]), []).append(number)
        return headings

    def claim(self, heading: str, start: int) -> int | None:
        """The line of the next table under this heading."""
        lines = self._unclaimed.get(heading, [])
        return next((lines.pop(at) for at, number in enumerate(lines) if number >= start), None)

    def find(self, pattern: str, start: int) -> int:
        following = range(start, len(self._lines) + 1)
        return next((number for number in following if re.search(pattern, self._lines[number - 1])), start)


class TomlTable:
    """Values that are checked as they are taken. Those that come from no file have no lines."""

    def __init__(self, values: Mapping[str, Any], file: _File | None = None, line: int = 1, heading: str = "") -> None:
        self.values, self.line = values, line
        self._file, self._heading = file, heading

    def fail(self, key: str | None, message: str, entry: str = "") -> BadInputError:
        """`entry` is the wrong one in the key's list."""
        if self._file is None:
            return BadInputError(message)
        line = self._file.find(re.escape(entry), self._line_of(key))
        return BadInputError(tr("{0}, line {1}: {2}").format(self._file.path, line, message))

    @contextmanager
    def blaming(self, key: str, entry: str = "") -> Iterator[None]:
        try:
            yield
        except BadInputError as error:
            raise self.fail(key, str(error), entry) from None

    def allow(self, names: Collection[str]) -> None:
        for key in self.values:
            if key not in names:
                from difflib import get_close_matches

                if close := get_close_matches(key.lower(), names, 1):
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

    def choice(self, key: str, choices: Collection[str], default: str | None) -> Any:
        if (value := self.get(key, str, default)) not in (*choices, default):
            raise self.fail(key, tr("`{0}` is {1!r}; it must be {2}.").format(key, value, tr(" or ").join(choices)))
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        if not all(isinstance(entry, str) for entry in self.get(key, list, [])):
            raise self.fail(key, tr("`{0}` must be a list of texts in quotes.").format(key))
        return tuple(self.values.get(key, ()))

    def tables(self, key: str) -> list["TomlTable"]:
        heading, entries = f"{self._heading}.{key}".lstrip("."), self.values.get(key, [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise self.fail(key, tr("Start each {0} with [[{1}]], in double brackets.").format(key, heading))
        lines = [self._file.claim(heading, self.line) if self._file else None for _ in entries]
        inline = 0 if all(lines) else self._line_of(key)
        return [
            TomlTable(entry, self._file, line or inline, heading) for entry, line in zip(entries, lines, strict=True)
        ]

    def routes(self, settings: Collection[str], *, unless_a_route: bool = False) -> Iterator[Route]:
        """A setting that is typed at the end of the file lands in this table, and must not be lost that way."""
        table = TomlTable(self.get("routes", dict, {}), self._file, self._line_of("routes"))
        for prefix in table.values:
            is_route = str(table.values[prefix]).partition(":")[0].strip() in PLACES
            if prefix in settings and not (unless_a_route and is_route):
                said = tr("`{0}` is below [routes], so it reads as a route; move it above that heading.")
                raise table.fail(prefix, said.format(prefix))
            target = table.get(prefix, str)
            with table.blaming(prefix):
                route = make_route(prefix, target)
            yield route

    def _line_of(self, key: str | None) -> int:
        if not (key and self._file):
            return self.line
        return self._file.find(rf"""(^|[\[{{,.])\s*+["']?{re.escape(key)}["']?\s*[=\].]""", self.line)


def _is_too_deep(document: Mapping[str, Any]) -> bool:
    level: list[Any] = [document]
    for _ in range(_DEEPEST):
        inner = (value for outer in level for value in (outer.values() if isinstance(outer, dict) else outer))
        level = [value for value in inner if isinstance(value, dict | list)]
    return bool(level)
