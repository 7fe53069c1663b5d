"""Which pieces of text each row shows. Rows are worked out on demand, from the diff's blocks."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from inspector.model.diff import Block

OLD, NEW = 0, 1
CONTEXT = 3

_SHORTEST_FOLD = 6

Kind = Literal["same", "changed", "fold"]


class Section(NamedTuple):
    kind: Kind
    pieces: tuple[range, range]

    @property
    def height(self) -> int:
        return 1 if self.kind == "fold" else max(len(self.pieces[OLD]), len(self.pieces[NEW]))


class TextRow(NamedTuple):
    """`pieces` holds None for a side that has nothing in this row."""

    section: Section
    pieces: tuple[int | None, int | None]


class TextRows:
    """Only each block's height is worked out ahead: a diff may have thousands, and few are ever looked at.

    `unfolded` names the folds that were opened, each by its first piece on the new side. With None, nothing folds.
    """

    def __init__(self, blocks: Sequence[Block] = (), *, unified: bool = False, unfolded: Collection[int] | None = None):
        self.blocks = _merged(blocks) if unified else blocks
        self._unified = unified
        self._unfolded = unfolded
        self._firsts = [0, *accumulate(map(self._height, range(len(self.blocks))))]

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, row: int) -> TextRow:
        first, section = next(self._sections_from(row))
        old, new = section.pieces
        at = row - first
        return TextRow(section, (old[at] if at < len(old) else None, new[at] if at < len(new) else None))

    def row_of(self, side: int, piece: int) -> int:
        """The row that shows a piece, or the fold that hides it."""
        number = bisect_right(self.blocks, piece, key=lambda block: block.old_end if side == OLD else block.new_end)
        for first, section in self._sections_from(self._firsts[number]):
            if piece < section.pieces[side].stop:
                return first + min(piece - section.pieces[side].start, section.height - 1)
        return max(len(self) - 1, 0)

    def changes(self) -> list[int]:
        """The first row of each run of changed rows."""
        changed = [False, *(block.changed for block in self.blocks)]
        return [first for first, was, now in zip(self._firsts, changed, changed[1:], strict=False) if now and not was]

    def between(self, first: int, last: int) -> Iterator[tuple[range, range]]:
        """The pieces from one row to another, both included, and with those that folds hide."""
        for start, section in self._sections_from(first):
            if start > last:
                return
            part = slice(None) if section.kind == "fold" else slice(max(first - start, 0), last + 1 - start)
            yield section.pieces[OLD][part], section.pieces[NEW][part]

    def _sections_from(self, row: int) -> Iterator[tuple[int, Section]]:
        """The section that holds a row, and all later ones, each after its first row."""
        for number in range(bisect_right(self._firsts, row) - 1, len(self.blocks)):
            first = self._firsts[number]
            for section in self._sections(number):
                if section.pieces[OLD] or section.pieces[NEW]:
                    if first + section.height > row:
                        yield first, section
                    first += section.height

    def _sections(self, number: int) -> list[Section]:
        block = self.blocks[number]
        old, new = range(block.old_start, block.old_end), range(block.new_start, block.new_end)
        if block.changed and self._unified:
            return [Section("changed", (old, new[:0])), Section("changed", (old[len(old) :], new))]
        if block.changed or not (hidden := self._hidden(number)):
            return [Section("changed" if block.changed else "same", (old, new))]
        head = CONTEXT * (number > 0)
        end = head + hidden
        cuts: list[tuple[Kind, int, int]] = [("same", 0, head), ("fold", head, end), ("same", end, len(new))]
        return [Section(kind, (old[start:stop], new[start:stop])) for kind, start, stop in cuts]

    def _height(self, number: int) -> int:
        changed, old_start, old_end, new_start, new_end = self.blocks[number]
        old, new = old_end - old_start, new_end - new_start
        if changed:
            return old + new if self._unified else max(old, new)
        return new - hidden + 1 if (hidden := self._hidden(number)) else max(old, new)

    def _hidden(self, number: int) -> int:
        """How many pieces of an unchanged block are folded away."""
        _, old_start, old_end, new_start, new_end = self.blocks[number]
        if self._unfolded is None or len(self.blocks) == 1 or old_end - old_start != new_end - new_start:
            return 0
        head, tail = CONTEXT * (number > 0), CONTEXT * (number < len(self.blocks) - 1)
        hidden = new_end - new_start - head - tail
        return hidden if hidden >= _SHORTEST_FOLD and new_start + head not in self._unfolded else 0


def _merged(blocks: Sequence[Block]) -> list[Block]:
    merged: list[Block] = []
    for block in blocks:
        if merged and merged[-1].changed == block.changed:
            merged[-1] = merged[-1]._replace(old_end=block.old_end, new_end=block.new_end)
        else:
            merged.append(block)
    return merged
