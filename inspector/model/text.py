"""Stored text, made safe and short enough to show."""

import re

# Control characters, lone surrogates (names that aren't UTF-8), and marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out whatever a terminal or a label would act on. Tabs and line feeds stay."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str, limit: int = 200) -> str:
    line = printable(" ".join(text[: limit * 4].split()))
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 1] + "…"


def short_id(identifier: str) -> str:
    """A UUID by its first group; any other id whole."""
    return identifier[:8] if len(identifier) == 36 and identifier.count("-") == 4 else identifier


def as_text(data: bytes) -> str | None:
    """The bytes as text, or None if they aren't UTF-8."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def size_text(size: int) -> str:
    amount = float(size)
    for unit in ("B", "KB", "MB", "GB"):
        if amount < 999.5 or unit == "GB":
            break
        amount /= 1000
    return f"{amount:.1f} {unit}" if unit != "B" and amount < 9.95 else f"{amount:.0f} {unit}"
