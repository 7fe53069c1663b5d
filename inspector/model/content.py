"""An entry, made ready to draw. Large values are flat, so that they cross to the window in one copy."""

from array import array
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from inspector.model.address import Place
from inspector.model.subjects import Given

Kind = Literal["text", "markdown", "json", "image", "binary", "absent", "unknown", "unreadable"]
Form = Literal["source", "preview", "hex", "value"]


class Ink(IntEnum):
    """What a character is, for colouring. `CHANGED` is added to the others."""

    PLAIN = 0
    KEYWORD = 1
    STRING = 2
    NUMBER = 3
    COMMENT = 4
    NAME = 5
    HEADING = 6
    PUNCTUATION = 7
    STRONG = 8
    CHANGED = 128


@dataclass(frozen=True, slots=True)
class Text:
    """Printable text in pieces: a piece is a line, or a part of a long one.

    `inks` has one `Ink` for each character. Piece `n` begins at `starts[n]`, and belongs to line `lines[n]`,
    counted from 1. `starts` ends with the length of the text. `rough` means that colouring was put off.
    """

    characters: str = ""
    inks: bytes = b""
    starts: "array[int]" = field(default_factory=lambda: array("I", [0]))
    lines: "array[int]" = field(default_factory=lambda: array("I"))
    numbered: bool = True
    rough: bool = False

    def __len__(self) -> int:
        return len(self.lines)

    def piece(self, index: int) -> str:
        return self.characters[self.starts[index] : self.starts[index + 1]].removesuffix("\n")

    def piece_at(self, offset: int) -> int:
        return min(bisect_right(self.starts, offset), len(self)) - 1

    def first_piece(self, line: int) -> int:
        return bisect_left(self.lines, line)

    def begins_line(self, index: int) -> bool:
        return index == 0 or self.lines[index - 1] != self.lines[index]


@dataclass(frozen=True, slots=True)
class About:
    """`note` tells which version this is. `problem` says why there are no bytes. `facts` are labelled values."""

    place: Place | None
    path: str
    kind: Kind
    note: str = ""
    size: int | None = None
    problem: str | None = None
    rebuilt: bool = False
    expired: bool = False
    is_item: bool = False
    facts: tuple[tuple[str, str], ...] = ()

    @property
    def has_bytes(self) -> bool:
        return self.size is not None


class RecordLine(NamedTuple):
    """A field of a record, or an entry of a list. Its children follow it, one level deeper."""

    depth: int
    name: str
    text: str
    ink: Ink
    has_children: bool = False


@dataclass(frozen=True, slots=True)
class Content:
    """At most one of `text`, `html` and `refusal` is set. `html` is ours, in parts, with all stored text escaped.

    `has_secrets` is set whether or not they were revealed. `tree` comes with the `text` of a record's preview.
    """

    about: About
    text: Text | None = None
    html: tuple[str, ...] | None = None
    refusal: str | None = None
    notices: tuple[str, ...] = ()
    has_secrets: bool = False
    tree: tuple[RecordLine, ...] | None = None


@dataclass(frozen=True, slots=True)
class Excerpt(Given):
    """The start of contents that are too large to send to a worker without a stall."""

    size: int = 0


@dataclass(frozen=True, slots=True)
class Picture:
    """Premultiplied 32-bit pixels, scaled down from `full_size` if that is large."""

    pixels: bytes
    size: tuple[int, int]
    full_size: tuple[int, int]
