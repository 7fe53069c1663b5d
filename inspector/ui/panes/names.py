"""Cutting a long name so that it still differs from the names beside it."""

import re
from functools import lru_cache

from PySide6.QtGui import QFont

from inspector.model.text import visible_name
from inspector.ui.widgets.rows import fit_text

_LEADS = (6, 2, 0)


@lru_cache(maxsize=1024)
def telling_name(name: str, neighbours: tuple[str, ...], font: QFont, room: int) -> str:
    """Cut in the middle, unless it first differs from a neighbour there. Then what it shares with them goes."""
    fitted = fit_text(name, font, room, True)[0]
    head, _, tail = fitted.partition("…")
    places = sorted({_shared_start(name, visible_name(other)) for other in neighbours} - {len(name)})
    if fitted == name or not any(len(head) <= at < len(name) - len(tail) for at in places):
        return fitted
    for lead in _LEADS:
        starts = [_word_start(name, at, lead) for at in places]
        kept = "…" * bool(starts[0])
        if starts[-1] > places[0] + lead + 1:
            kept += name[starts[0] : places[0] + lead + 1] + "…"
            starts[0] = starts[-1]
        fitted = fit_text(kept + name[starts[0] :], font, room)[0]
        if len(fitted.removesuffix("…")) > len(kept) + places[-1] - starts[0]:
            break
    return fitted


def _shared_start(name: str, other: str) -> int:
    differing = (at for at, pair in enumerate(zip(name, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(name), len(other)))


def _word_start(name: str, at: int, most_back: int) -> int:
    word = re.search(r"[^\W_]*\Z", name[max(at - most_back, 0) : at])
    return at - len(word[0] if word else "")
