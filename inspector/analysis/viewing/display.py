"""Bytes, turned into the `Text` that the window draws."""

import json
import re
from array import array
from itertools import accumulate
from typing import Literal

from inspector.analysis.viewing.highlight import JSON, MARKDOWN, highlight, language_of
from inspector.model.content import Ink, Text
from inspector.model.text import as_text, printable

TEXT_BYTES = 4_000_000
TEXT_LINES = 200_000
HEX_BYTES = 512_000
PIECE = 1_500  # Qt takes seconds to lay out one line of a megabyte

_UNDECODED = re.compile("[\udc80-\udcff]")
_IMAGE = re.compile(
    rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|\0\0\x01\0[\x01-\x20]\0", re.DOTALL
)
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"')
_CONTROLS = bytes(byte for byte in range(32) if byte not in b"\t\n\r")
_SNIFFED = 8_000
_HEX_LETTERS = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))


def kind_of(path: str, data: bytes) -> Literal["text", "markdown", "json", "image", "binary"]:
    """Contents decide between text and binary, whatever the name says."""
    start = data[:_SNIFFED]
    undecodable = start.decode(errors="replace").count("\ufffd")
    if _IMAGE.match(start) and (undecodable or b"\0" in start):
        return "image"
    if b"\0" in start or undecodable > max(1, len(start) // 8):
        return "binary"
    language = language_of(path)
    if "." not in language and _JSON_START.match(start):  # Store keys and offloaded tool results have no suffix.
        return "json"
    return "markdown" if language == MARKDOWN else "json" if language == JSON else "text"


def decoded(data: bytes) -> tuple[str, bool]:
    """The text, and whether it was all UTF-8. Other bytes become lone surrogates, so that no two are confused."""
    text = as_text(data)
    return (data.decode(errors="surrogateescape"), False) if text is None else (text, True)


def readable_part(data: bytes) -> bytes:
    """As much as the limits allow, ending with a whole character."""
    end = min(len(data), TEXT_BYTES)
    while end > TEXT_BYTES // 4 and _spelled_size(data[:end]) > TEXT_BYTES * 1.25:
        end //= 2
    for _ in range(3):
        end -= end < len(data) and data[end] & 0xC0 == 0x80
    if data.count(b"\n", 0, end) >= TEXT_LINES:
        end -= len(data[:end].split(b"\n", TEXT_LINES)[-1])
    return data[:end]


def _spelled_size(data: bytes) -> int:
    """A control character, or a byte that isn't UTF-8, takes four characters to show."""
    plain = data.decode(errors="ignore").encode().translate(None, _CONTROLS)
    return len(plain) + 4 * (len(data) - len(plain))


def only_crlf(text: str) -> bool:
    return text.count("\r\n") == text.count("\n")


def shown(text: str, *, hide_cr: bool) -> str:
    """Printable, with the same lines."""
    text = _UNDECODED.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", text)
    return printable(text.replace("\r\n", "\n") if hide_cr else text)


def pretty_printed(text: str) -> str | None:
    """Indented JSON, or None if it isn't JSON. Numbers, escapes and repeated keys stay as they were written."""
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return None
    parts, depth = [], 0
    for token in re.findall(r'"(?:[^"\\]|\\.)*+"|\{\s*+}|\[\s*+]|[][{},:]|[^][{},:"\s]++', text):
        if token in ("{", "[", ","):
            depth += token != ","
            parts.append(f"{token}\n{'  ' * min(depth, 40)}")
        elif token in ("}", "]"):
            depth -= 1
            parts.append(f"\n{'  ' * min(depth, 40)}{token}")
        else:
            parts.append(": " if token == ":" else token[0] + token[-1] if token[0] in "{[" else token)
    return "".join(parts) + "\n"


def text_of(characters: str, language: str, *, thorough: bool = False) -> Text:
    """`characters` are printable already."""
    inks, rough = highlight(characters, language, thorough=thorough)
    return in_pieces(characters, inks, rough=rough)


def in_pieces(characters: str, inks: bytes, *, rough: bool = False, numbered: bool = True) -> Text:
    lengths = list(map(len, characters.removesuffix("\n").split("\n"))) if characters else []
    if max(lengths, default=0) <= PIECE:
        starts = array("I", accumulate([length + 1 for length in lengths], initial=0))
        starts[-1] = len(characters)
        return Text(characters, inks, starts, array("I", range(1, len(lengths) + 1)), numbered, rough)
    starts, lines, at = array("I"), array("I"), 0
    for number, length in enumerate(lengths, 1):
        end = at + length
        while True:
            starts.append(at)
            lines.append(number)
            if end - at <= PIECE:
                break
            at = characters.rfind(" ", at + PIECE - 100, at + PIECE) + 1 or at + PIECE
        at = end + 1
    starts.append(len(characters))
    return Text(characters, inks, starts, lines, numbered, rough)


def hex_text(data: bytes) -> Text:
    rows = [
        f"{at:08x}  {row[:8].hex(' '):23}  {row[8:].hex(' '):23}  {row.translate(_HEX_LETTERS).decode():16}\n"
        for at in range(0, len(data), 16)
        for row in [data[at : at + 16]]
    ]
    inks = bytes([Ink.COMMENT] * 10 + [Ink.PLAIN] * 50 + [Ink.NAME] * 17)
    return in_pieces("".join(rows), inks * len(rows), numbered=False)
