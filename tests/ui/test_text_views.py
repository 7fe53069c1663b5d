import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from inspector.analysis.viewing.markdown import markdown_parts
from inspector.api.content import read_content
from inspector.api.diff import compare
from inspector.model.subjects import Given
from inspector.model.writes import Version
from inspector.ui.theme import theme
from inspector.ui.viewer.copy_and_save import file_name
from inspector.ui.viewer.preview import MarkdownView
from inspector.ui.viewer.text.pieces import LINE_HEIGHT, character_width
from inspector.ui.viewer.text.rows import NEW, OLD, TextRows
from inspector.ui.viewer.views import CodeView, DiffView


def diff_of(old, new):
    return compare(None, *(Given(None, "/a.md", Version(text.encode())) for text in (old, new)))


def random_pair(rng):
    lines = [f"line {number}\n" for number in range(40)] + ["\n", "🙂 wide 漢字\n", "long " * 700 + "\n", "\tx"]
    old = rng.choices(lines, k=rng.randrange(60))
    new = list(old)
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(new) + 1)
        new[at : at + rng.randrange(3)] = rng.choices(lines, k=rng.randrange(3))
    return "".join(old), "".join(new)


@pytest.fixture
def shown(qtbot):
    theme.choose(theme.chosen)

    def show(view):
        qtbot.addWidget(view)
        view.resize(800, 300)
        view.show()
        return view

    return show


@pytest.mark.parametrize("unified", [False, True])
def test_every_piece_has_exactly_one_row(unified):
    rng = random.Random(3)
    for _ in range(100):
        diff = diff_of(*random_pair(rng))
        rows, folded = TextRows(diff.blocks, unified=unified), TextRows(diff.blocks, unified=unified, unfolded=())
        for side, text in ((OLD, diff.old), (NEW, diff.new)):
            pieces = [rows[row].pieces[side] for row in range(len(rows))]
            assert [piece for piece in pieces if piece is not None] == list(range(len(text)))
            assert all(pieces[rows.row_of(side, piece)] == piece for piece in range(len(text)))
            assert all(piece in folded[folded.row_of(side, piece)].section.pieces[side] for piece in range(len(text)))


def test_any_diff_paints_scrolls_and_copies_whole(shown):
    view, rng = shown(DiffView("Diff")), random.Random(4)
    for _ in range(40):
        old, new = random_pair(rng)
        view.show_diff(diff_of(old, new), keep_place=rng.random() < 0.5)
        for unified in (True, False):
            view.set_layout(unified=unified)
            for key in (Qt.Key.Key_End, Qt.Key.Key_PageUp, Qt.Key.Key_Return):
                QTest.keyClick(view.canvas, key)
            view.step_change(rng.choice([-1, 1]))
            view.grab()
        view.canvas.select_all()
        assert view.canvas.selected_text().rstrip("\n") == new.rstrip("\n")


def text_of(characters, path="/a.txt"):
    return read_content(None, Given(None, path, Version(characters.encode()))).text


def test_dragging_selects_by_character_even_after_an_emoji(shown):
    view = shown(CodeView("Code"))
    view.show_text(text_of("first line\n🙂 second\nthird\n"))
    canvas = view.canvas

    def at(line, column):
        return QPoint(round(canvas.gutter + column * character_width()), canvas.top_margin + line * LINE_HEIGHT + 5)

    QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=at(0, 6))
    QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, at(1, 40))
    assert canvas.selected_text() == "line\n🙂 second"


def test_late_colours_leave_the_selection_alone(shown):
    view = shown(CodeView("Code"))
    view.show_text(text_of("def f(): pass"))
    view.canvas.select_all()
    view.show_text(text_of("def f(): pass", "a.py"), keep_place=True)
    assert (view.canvas.selected_text(), any(view.canvas.texts[NEW].inks)) == ("def f(): pass", True)


def test_one_enormous_line_scrolls_to_its_end_and_to_its_change(shown):
    view = shown(DiffView("Diff"))
    view.show_diff(diff_of("x" * 2_000_000 + " old", "x" * 2_000_000 + " new"))
    canvas = view.canvas
    last = len(canvas.rows) - 1
    assert canvas.is_in_view((last, canvas.row_height(last) - 1))
    canvas.verticalScrollBar().setValue(0)
    assert canvas.top == (0, 0)


def test_find_opens_folds_and_finds_removed_text(shown, qtbot):
    view = shown(DiffView("Diff"))
    same = "".join(f"line {number}\n" for number in range(100))
    view.show_diff(diff_of(same + "Needle gone\n", same.replace("line 99", "other")))
    view.begin_find()
    for query, side in (("line 42", NEW), ("needle", OLD)):
        view.find_bar.query.setText(query)
        qtbot.waitUntil(lambda: view.canvas.match is not None)
        match = view.canvas.match
        row = view.canvas.rows.row_of(side, view.canvas.texts[side].piece_at(match.start))
        assert (match.side, view.find_bar.count.text()) == (side, "1 of 1")
        assert view.canvas.is_in_view((row, 0))
        assert view.canvas.rows[row].section.kind != "fold"


def test_markdown_in_parts_reads_as_one_document(shown, qtbot):
    view = shown(MarkdownView())
    parts, _ = markdown_parts("".join(f"## Heading {number}\n\n{'words ' * 100}\n\n" for number in range(20)))
    assert len(parts) > 2
    view.show_parts(parts)
    qtbot.waitUntil(lambda: "Heading 19" in view.toPlainText())
    lines = [line for line in view.toPlainText().split("\n") if "Heading" in line]
    assert lines == [f"Heading {number}" for number in range(20)]


@pytest.mark.parametrize(
    ("path", "name"), [("/a/b.md", "b.md"), ("/..", "contents"), ("..\\c:d", "c_d"), ("/.env", ".env")]
)
def test_a_stored_path_suggests_only_a_name(path, name):
    assert file_name(path) == name
