"""Which pieces of text each row shows. Rows are worked out on demand, from a short list of sections."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, groupby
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


class Row(NamedTuple):
    """`pieces` holds None for a side that has nothing in this row."""

    section: Section
    pieces: tuple[int | None, int | None]


class Rows:
    """`unfolded` names the folds that were opened, each by its first piece on the new side."""

    def __init__(self, blocks: Sequence[Block] = (), *, unified: bool = False, unfolded: Collection[int] | None = None):
        """With `unfolded` None, nothing folds."""
        self.sections = list(_sections(_merged(blocks) if unified else blocks, unified, unfolded))
        self._firsts = [0, *accumulate(section.height for section in self.sections)]

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, row: int) -> Row:
        number = bisect_right(self._firsts, row) - 1
        section, at = self.sections[number], row - self._firsts[number]
        old, new = section.pieces
        return Row(section, (old[at] if at < len(old) else None, new[at] if at < len(new) else None))

    def row_of(self, side: int, piece: int) -> int:
        """The row that shows a piece, or the fold that hides it."""
        number = bisect_right(self.sections, piece, key=lambda section: section.pieces[side].stop)
        if number == len(self.sections):
            return max(len(self) - 1, 0)
        section = self.sections[number]
        return self._firsts[number] + min(piece - section.pieces[side].start, section.height - 1)

    def changes(self) -> list[int]:
        """The first row of each run of changed rows."""
        kinds = ["same", *(section.kind for section in self.sections)]
        return [self._firsts[at] for at in range(len(self.sections)) if kinds[at + 1] == "changed" != kinds[at]]

    def between(self, first: int, last: int) -> Iterator[tuple[range, range]]:
        """The pieces from one row to another, both included, and with those that folds hide."""
        for section, start in zip(self.sections, self._firsts, strict=False):
            if start <= last and start + section.height > first:
                part = slice(None) if section.kind == "fold" else slice(max(first - start, 0), last + 1 - start)
                yield section.pieces[OLD][part], section.pieces[NEW][part]


def _merged(blocks: Sequence[Block]) -> list[Block]:
    runs = (list(run) for _, run in groupby(blocks, lambda block: block.changed))
    return [run[0]._replace(old_end=run[-1].old_end, new_end=run[-1].new_end) for run in runs]


def _sections(blocks: Sequence[Block], unified: bool, unfolded: Collection[int] | None) -> Iterator[Section]:
    for number, block in enumerate(blocks):
        old, new = range(block.old_start, block.old_end), range(block.new_start, block.new_end)
        if not block.changed:
            head, tail = CONTEXT * (number > 0), CONTEXT * (number < len(blocks) - 1)
            end = len(new) - tail
            foldable = len(blocks) > 1 and len(old) == len(new) and end - head >= _SHORTEST_FOLD
            if unfolded is None or not foldable or new[head] in unfolded:
                parts = [Section("same", (old, new))]
            else:
                cuts: list[tuple[Kind, int, int]] = [("same", 0, head), ("fold", head, end), ("same", end, len(new))]
                parts = [Section(kind, (old[start:stop], new[start:stop])) for kind, start, stop in cuts]
        elif unified:
            parts = [Section("changed", (old, new[:0])), Section("changed", (old[len(old) :], new))]
        else:
            parts = [Section("changed", (old, new))]
        yield from (part for part in parts if part.pieces[OLD] or part.pieces[NEW])
