"""Which lines two versions share."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import AnyStr

from inspector.model.diff import Block, LineCounts

# The shortest diff takes one bit of memory for each pair of lines: 50 MB here.
_EXACT_PAIRS = 20_000**2
_WINDOW = 50_000


def split_lines(text: AnyStr) -> list[AnyStr]:
    """Lines with their ends. As in git, only a line feed ends one."""
    if isinstance(text, str):
        return re.findall(r".*\n|.+", text)
    return re.findall(rb".*\n|.+", text)


def diff_blocks(before: Sequence[Hashable], after: Sequence[Hashable]) -> list[Block]:
    """Equal and changed blocks in turn, which cover both sequences."""
    blocks: list[Block] = []
    old_end = new_end = 0
    for old, new, length in _shared_runs(before, after):
        if (old, new) != (old_end, new_end):
            blocks.append(Block(True, old_end, old, new_end, new))
        old_end, new_end = old + length, new + length
        blocks.append(Block(False, old, old_end, new, new_end))
    if (old_end, new_end) != (len(before), len(after)):
        blocks.append(Block(True, old_end, len(before), new_end, len(after)))
    return blocks


def count_changes(blocks: Iterable[Block]) -> LineCounts:
    changed = [block for block in blocks if block.changed]
    return LineCounts(
        sum(it.new_end - it.new_start for it in changed), sum(it.old_end - it.old_start for it in changed)
    )


def line_counts(before: bytes | None, after: bytes | None) -> LineCounts:
    """The lines added and removed. None stands for a file that doesn't exist."""
    return count_changes(diff_blocks(split_lines(before or b""), split_lines(after or b"")))


def _shared_runs(before: Sequence[Hashable], after: Sequence[Hashable]) -> list[list[int]]:
    shorter = min(len(before), len(after))
    head = next((at for at in range(shorter) if before[at] != after[at]), shorter)
    tail = next((at for at in range(shorter - head) if before[-1 - at] != after[-1 - at]), shorter - head)
    old_end, new_end = len(before) - tail, len(after) - tail

    # A line that only one side has can't match, and leaving it out makes a rewrite cheap.
    ids = {line: number for number, line in enumerate(set(before[head:old_end]) & set(after[head:new_end]))}
    olds = [at for at in range(head, old_end) if before[at] in ids]
    news = [at for at in range(head, new_end) if after[at] in ids]

    runs = [[0, 0, head]]
    for old, new in _matches([ids[before[at]] for at in olds], [ids[after[at]] for at in news]):
        _extend(runs, olds[old], news[new], 1)
    _extend(runs, old_end, new_end, tail)
    return [run for run in runs if run[2]]


def _extend(runs: list[list[int]], old: int, new: int, length: int) -> None:
    last = runs[-1]
    if last[0] + last[2] == old and last[1] + last[2] == new:
        last[2] += length
    else:
        runs.append([old, new, length])


def _matches(old: list[int], new: list[int]) -> Iterator[tuple[int, int]]:
    """Past the exact limit the result is still right, but may mark more lines than it has to."""
    if not old or not new:
        return
    from rapidfuzz.distance import Indel, Levenshtein

    windows = -(-max(len(old), len(new)) // _WINDOW)
    for window in range(windows):
        old_start, new_start = len(old) * window // windows, len(new) * window // windows
        left = old[old_start : len(old) * (window + 1) // windows]
        right = new[new_start : len(new) * (window + 1) // windows]
        exact = len(left) * len(right) <= _EXACT_PAIRS
        edits = Indel.editops(left, right) if exact else Levenshtein.editops(left, right, score_hint=64)
        for match in edits.as_matching_blocks():
            yield from ((old_start + match.a + at, new_start + match.b + at) for at in range(match.size))
