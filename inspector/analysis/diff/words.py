"""Which changed lines belong together, and which of their words differ."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product

from inspector.analysis.diff.lines import diff_blocks
from inspector.model.diff import Block

Span = tuple[int, int]

# Chinese and Japanese put no spaces between words, so each of their characters stands alone.
_WORD = re.compile(r"[^\W\u2e80-\u9fff\uf900-\ufaff]+|\s+|.", re.DOTALL)
_LONGEST_LINE = 20_000
_LEAST_SHARED = 0.3
_MOST_UNLIKE = 0.4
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
    olds, news = range(old_start, old_end), range(new_start, new_end)
    pairs = product(olds, news) if 1 < len(olds) * len(news) <= _MOST_PAIRS else ()
    distances = ((Indel.normalized_distance(before[old][:200], after[new][:200]), old, new) for old, new in pairs)
    facing: list[tuple[int, int]] = []
    for _, old, new in sorted(it for it in distances if it[0] <= _MOST_UNLIKE):
        if all((old - other_old) * (new - other_new) > 0 for other_old, other_new in facing):
            facing.append((old, new))
    cuts = [(old + past, new + past) for old, new in sorted(facing) for past in (0, 1)]
    for start, end in pairwise([(old_start, new_start), *cuts, (old_end, new_end)]):
        if start != end:
            yield Block(True, start[0], end[0], start[1], end[1])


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
