"""Which package of a Linux system has a font for a character. macOS and Windows bring their own."""

import unicodedata

LATIN_PACKAGE = "fonts-dejavu-core"

_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH", "KANGXI")
_EMOJI = range(0x1F300, 0x1FB00), range(0x1F1E6, 0x1F200), range(0x2600, 0x27C0), range(0x2B00, 0x2B56)


def font_package(character: str) -> str | None:
    """As Debian and Ubuntu name it. None for what no font draws, such as a control or a private character."""
    if unicodedata.category(character)[0] not in "LNPS":
        return None
    if unicodedata.name(character, "").startswith(_EAST_ASIAN) or 0x3000 <= ord(character) < 0x3400:
        return "fonts-noto-cjk"
    return "fonts-noto-color-emoji" if any(ord(character) in span for span in _EMOJI) else "fonts-noto-core"
