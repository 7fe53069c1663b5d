"""One text, or two and their diff, laid out in rows: where everything is, and how to get there."""

from collections.abc import Sequence
from typing import NamedTuple

from inspector.model.content import Ink, Text
from inspector.model.diff import Block
from inspector.ui.theme import theme
from inspector.ui.viewer.text.pieces import Piece, character_width
from inspector.ui.viewer.text.rows import CONTEXT, NEW, OLD, TextRow, TextRows
from inspector.ui.viewer.text.scroller import Position, Scroller

SIGN_WIDTH = 18

_PIECES_KEPT = 600
_IS_MARKED = bytes(ink >= Ink.CHANGED for ink in range(256))


class Cell(NamedTuple):
    column: int
    side: int
    piece: int


class Sheet(Scroller):
    """A single text is the `NEW` side of a sheet that is not a diff."""

    def __init__(self) -> None:
        super().__init__()
        self.texts = (Text(), Text())
        self.rows = TextRows()
        self.is_diff = False
        self.unified = False
        self.folding = True
        self.number_width = 0
        self.current_row: int | None = None
        self._blocks: Sequence[Block] = ()
        self._unfolded: set[int] = set()
        self._pieces: dict[tuple[int, int], Piece] = {}
        self._wanted: tuple[int, int, int] | None = None
        theme.changed.connect(self.resized)

    @property
    def columns(self) -> int:
        return 2 if self.is_diff and not self.unified else 1

    @property
    def column_width(self) -> int:
        return self.viewport().width() // self.columns

    @property
    def gutter(self) -> int:
        return self.number_width * (2 if self.is_diff and self.unified else 1) + SIGN_WIDTH + 6

    def set_texts(self, old: Text | None, new: Text, blocks: Sequence[Block] = (), *, keep_place: bool) -> bool:
        """False if only the colours are new, so that the selection and whatever was found still hold."""
        texts = (Text() if old is None else old, new)
        blocks = (Block(False, 0, 0, 0, len(new)),) if old is None else blocks
        same_words = all(ours.characters == theirs.characters for ours, theirs in zip(self.texts, texts, strict=True))
        if keep_place and same_words and blocks == self._blocks:
            self.texts = texts
            self.resized()
            return False
        self.is_diff = old is not None
        anchor = self._anchor() if keep_place else None
        self._wanted = None
        self.texts, self._blocks = texts, blocks
        digits = len(str(max(text.lines[-1] if text else 0 for text in self.texts)))
        self.number_width = round(max(3, digits) * character_width()) + 10 if new.numbered else 0
        if not keep_place:
            self._unfolded, self.current_row = set(), None
        self._arrange(anchor)
        return True

    def set_layout(self, *, unified: bool, folding: bool) -> None:
        if (unified, folding) != (self.unified, self.folding):
            anchor = self._anchor()
            self.unified, self.folding, self.current_row = unified, folding, None
            self._arrange(anchor)

    def unfold(self, row: int) -> None:
        anchor = self._anchor()
        self._unfolded.add(self.rows[row].section.pieces[NEW].start)
        self.current_row = None
        self._arrange(anchor)

    def cells(self, row: TextRow) -> list[Cell]:
        old, new = row.pieces
        if row.section.kind == "fold":
            return []
        if self.columns == 2:
            return [Cell(side, side, index) for side, index in enumerate(row.pieces) if index is not None]
        return [Cell(0, NEW, new)] if new is not None else [] if old is None else [Cell(0, OLD, old)]

    def piece(self, side: int, index: int) -> Piece:
        if (side, index) not in self._pieces:
            if len(self._pieces) > _PIECES_KEPT:
                self._pieces.clear()
            self._pieces[side, index] = Piece(self.texts[side], index, max(self.column_width - self.gutter - 6, 40))
        return self._pieces[side, index]

    def reveal(self, side: int, offset: int, lines_above: int | None = None) -> int:
        """Bring a character into view, opening its fold. Returns its row."""
        index = self.texts[side].piece_at(offset)
        if self.rows[self.rows.row_of(side, index)].section.kind == "fold":
            self.unfold(self.rows.row_of(side, index))
        piece, row = self.piece(side, index), self.rows.row_of(side, index)
        position = row, piece.line_of(offset - piece.start)
        if lines_above is not None or not self.is_in_view(position):
            self.scroll_to(self.moved(position, -(self.page // 3 if lines_above is None else lines_above)))
        # A sheet that isn't on the screen yet doesn't know its size.
        self._wanted = None if self.isVisible() else (side, offset, lines_above or CONTEXT)
        self.viewport().update()
        return row

    def go_to_line(self, line: int) -> None:
        if text := self.texts[NEW]:
            self.current_row = self.reveal(NEW, text.starts[min(text.first_piece(line), len(text) - 1)])

    def show_change(self, row: int, *, only_if_hidden: bool = False) -> None:
        """Scroll to a change's first changed word, which in a long line may be far from its start."""
        cell = self.cells(self.rows[row])[-1]
        text = self.texts[cell.side]
        start, end = text.starts[cell.piece], text.starts[text.first_piece(text.lines[cell.piece] + 1)]
        word = text.inks[start:end].translate(_IS_MARKED).find(1)
        self.reveal(cell.side, start + max(word, 0), None if only_if_hidden else min(CONTEXT, self.page // 3))

    def row_count(self) -> int:
        return len(self.rows)

    def row_height(self, row: int) -> int:
        return max((self.piece(cell.side, cell.piece).height for cell in self.cells(self.rows[row])), default=1)

    def resized(self) -> None:
        self._pieces.clear()
        self.rows_changed(self.top)
        if self._wanted and self.isVisible():
            self.reveal(*self._wanted)

    def arranged(self) -> None:
        """The rows are new."""

    def _anchor(self) -> Position | None:
        """The place at the top, as a piece of the new text, which outlasts the rows."""
        if self.top == (0, 0) or not len(self.rows):
            return None
        row = self.rows[self.top[0]]
        piece = row.pieces[NEW]
        return (row.section.pieces[NEW].stop, 0) if piece is None else (piece, self.top[1])

    def _arrange(self, anchor: Position | None) -> None:
        unfolded = self._unfolded if self.folding else None
        self.rows = TextRows(self._blocks, unified=self.unified, unfolded=unfolded)
        self._pieces.clear()
        self.arranged()
        self.rows_changed((self.rows.row_of(NEW, anchor[0]), anchor[1]) if anchor else (0, 0))
