"""Translation for sentences that are made where there is no Qt. `lupdate` finds each call of `tr` on a literal.

Only the window and its workers choose a language: the terminal and the Python API always speak English.
"""

from collections.abc import Mapping

_phrases: dict[str, str] = {}


def tr(text: str) -> str:
    return _phrases.get(text, text)


def use_phrases(phrases: Mapping[str, str]) -> None:
    _phrases.clear()
    _phrases.update(phrases)


def phrases() -> dict[str, str]:
    """For the sandbox's guest, which can't import this module."""
    return dict(_phrases)
