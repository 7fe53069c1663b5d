"""Which changed lines belong together, and which of their words differ."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from inspector.analysis.diff.lines import diff_blocks
from inspector.model.diff import Block

Span = tuple[int, int]

# Chinese and Japanese put no spaces between words, so each of their characters stands alone.
_WORD = re.compile(r"[^\W\u2e80-\u9fff\uf900-\ufaff]+|\s+|.", re.DOTALL)
_LONGEST_LINE = 20_000
_LEAST_SHARED = 0.3
_LEAST_ALIKE = 0.6
_MOST_PAIRS = 2_500


def changed_words(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """The character ranges that differ in each line. None at all if the lines have little in common."""
    if max(len(old), len(new)) > _LONGEST_LINE:
        return _changed_middle(old, new)
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    old_at, new_at = ([0, *accumulate(map(len, words))] for words in (old_words, new_words))
    blocks = diff_blocks(old_words, new_words)
    shared = sum(len(old[old_at[it.old_start] : old_at[it.old_end]].strip()) for it in blocks if not it.changed)
    if shared < _LEAST_SHARED * min(len(old.strip()), len(new.strip())):
        return [], []
    return (
        _joined(old, [(old_at[it.old_start], old_at[it.old_end]) for it in blocks if it.changed]),
        _joined(new, [(new_at[it.new_start], new_at[it.new_end]) for it in blocks if it.changed]),
    )


def aligned(block: Block, before: Sequence[str], after: Sequence[str]) -> Iterator[Block]:
    """Cut a changed block so that an edited line faces its earlier self, even with new lines above it."""
    from rapidfuzz.distance import Indel

    _, old_start, old_end, new_start, new_end = block
    olds, news = old_end - old_start, new_end - new_start
    if 1 < olds * news <= _MOST_PAIRS:
        likeness, _, old, new = max(
            (Indel.normalized_similarity(before[old][:200], after[new][:200]), -old - new, old, new)
            for old in range(old_start, old_end)
            for new in range(new_start, new_end)
        )
        if likeness >= _LEAST_ALIKE:
            yield from aligned(Block(True, old_start, old, new_start, new), before, after)
            yield Block(True, old, old + 1, new, new + 1)
            yield from aligned(Block(True, old + 1, old_end, new + 1, new_end), before, after)
            return
    if olds or news:
        yield block


def _joined(line: str, spans: list[Span]) -> list[Span]:
    """One mark for a changed phrase reads better than one for each of its words."""
    joined: list[Span] = []
    for start, end in spans:
        if start == end:
            continue
        if joined and line[joined[-1][1] : start].isspace():
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _changed_middle(old: str, new: str) -> tuple[list[Span], list[Span]]:
    from rapidfuzz.distance import Postfix, Prefix

    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    return _joined(old, [(head, len(old) - tail)]), _joined(new, [(head, len(new) - tail)])
