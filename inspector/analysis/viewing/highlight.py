"""Syntax colours, as one `Ink` for each character."""

import re
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from inspector.model.content import Ink

if TYPE_CHECKING:
    from pygments.lexer import Lexer

MARKDOWN, JSON = "markdown", "json"

_QUICK_SIZE, _QUICK_OWN_SIZE = 6_000, 100_000
_LEXED_SIZE, _LEXED_SECONDS = 500_000, 2.0
_LONG_LINE = re.compile(r"^.{2000}", re.MULTILINE)
_FENCED = re.compile(r"(^```.*?(?:^```|\Z))", re.MULTILINE | re.DOTALL)
_KEPT_LINE = 1_000

Run = tuple[int, int, Ink]

# Most memories are Markdown or JSON. These patterns colour them many times faster than Pygments, in linear time.
_PATTERNS = {
    MARKDOWN: re.compile(
        r"(?P<HEADING>^#{1,6}[ \t].*)"
        r"|(?P<STRING>`[^`\n]{1,300}+`)"
        r"|(?P<PUNCTUATION>^[ \t]*+(?:[-*+>]|\d{1,9}[.)])(?=[ \t])|^[-=*_]{3,}+$|\|)"
        r"|(?P<STRONG>\*\*[^*\n]{1,300}+\*\*)"
        r"|(?P<NAME>\[[^][\n]{1,300}+\]\([^()\n]{1,500}+\))",
        re.MULTILINE,
    ),
    JSON: re.compile(
        r'(?P<NAME>"(?:[^"\\\n]|\\.)*+"(?=[ \t]*+:))'
        r'|(?P<STRING>"(?:[^"\\\n]|\\.)*+"?)'
        r"|(?P<NUMBER>-?\d[\d.eE+-]*+)"
        r"|(?P<KEYWORD>\b(?:true|false|null)\b)"
    ),
}
_OWN_SUFFIXES = {
    **dict.fromkeys(("md", "markdown", "mdx"), MARKDOWN),
    **dict.fromkeys(("json", "jsonl", "ndjson", "ipynb"), JSON),
}
_TOKENS = (
    ("Token.Comment", Ink.COMMENT),
    ("Token.Keyword", Ink.KEYWORD),
    ("Token.Operator.Word", Ink.KEYWORD),
    ("Token.Literal.Number", Ink.NUMBER),
    ("Token.Literal.String", Ink.STRING),
    ("Token.Generic.Heading", Ink.HEADING),
    ("Token.Generic.Subheading", Ink.HEADING),
    ("Token.Generic.Strong", Ink.STRONG),
    *(
        (f"Token.Name.{kind}", Ink.NAME)
        for kind in ("Function", "Class", "Tag", "Attribute", "Builtin", "Decorator", "Variable")
    ),
    ("Token.Punctuation", Ink.PUNCTUATION),
    ("Token.Operator", Ink.PUNCTUATION),
)


def language_of(path: str) -> str:
    """`MARKDOWN`, `JSON`, or else the file's name, for Pygments to judge."""
    name = path.rpartition("/")[2]
    return _OWN_SUFFIXES.get(name.rpartition(".")[2].lower(), f"/{name}")


def highlight(text: str, language: str, *, thorough: bool) -> tuple[bytes, bool]:
    """The inks, and whether colouring was put off. Unless `thorough`, only what takes a few milliseconds is done."""
    if language in _PATTERNS:
        end = len(text) if thorough else min(len(text), _QUICK_OWN_SIZE)
        return b"".join(_by_line(text[:end], language)).ljust(len(text), b"\0"), end < len(text)
    if not text or not (lexer := _lexer(language[1:])):
        return bytes(len(text)), False
    long_line = _LONG_LINE.search(text, 0, _LEXED_SIZE)  # Some lexers take quadratic time over one.
    most = long_line.start() if long_line else min(len(text), _LEXED_SIZE)
    end = most if thorough else min(most, _QUICK_SIZE)
    return _filled(len(text), _lexed(lexer, text[:end])), end < most


def _by_line(text: str, language: str) -> Iterator[bytes]:
    """Versions of a file share most of their lines, so stepping through them colours only the new ones."""
    for number, part in enumerate(_FENCED.split(text) if language == MARKDOWN else [text]):
        if number % 2:
            yield bytes((Ink.STRING,)) * len(part)
        else:
            lines = part.split("\n")
            yield b"\0".join([(_kept_inks if len(it) < _KEPT_LINE else _line_inks)(it, language) for it in lines])


def _line_inks(line: str, language: str) -> bytes:
    runs = ((*found.span(), Ink[found.lastgroup or "PLAIN"]) for found in _PATTERNS[language].finditer(line))
    return _filled(len(line), runs)


_kept_inks = lru_cache(maxsize=10_000)(_line_inks)


def _filled(length: int, runs: Iterator[Run]) -> bytes:
    inks = bytearray(length)
    for start, stop, ink in runs:
        inks[start:stop] = bytes((ink,)) * (stop - start)
    return bytes(inks[:length])


def _lexed(lexer: "Lexer", text: str) -> Iterator[Run]:
    deadline = time.monotonic() + _LEXED_SECONDS
    for start, token, value in lexer.get_tokens_unprocessed(text if text.endswith("\n") else text + "\n"):
        if ink := _ink(token):
            yield start, start + len(value), ink
        if time.monotonic() > deadline:
            return


@lru_cache(maxsize=512)
def _ink(token: object) -> Ink:
    return next((ink for prefix, ink in _TOKENS if str(token).startswith(prefix)), Ink.PLAIN)


@lru_cache(maxsize=256)
def _lexer(name: str) -> "Lexer | None":
    if not name or name.endswith((".txt", ".csv", ".log")):
        return None
    from fnmatch import fnmatchcase

    from pygments.lexers import find_lexer_class, get_all_lexers

    # Pygments' own search also scans every installed package for plug-ins, on each call.
    fitting = [
        lexer
        for title, _, patterns, _ in get_all_lexers(plugins=False)
        if any(name.endswith(it[1:]) if _is_suffix(it) else fnmatchcase(name, it) for it in patterns)
        if (lexer := find_lexer_class(title))
    ]
    return max(fitting, key=lambda lexer: (lexer.priority, -len(lexer.name)))() if fitting else None


def _is_suffix(pattern: str) -> bool:
    return pattern.startswith("*.") and pattern[2:].isalnum()
