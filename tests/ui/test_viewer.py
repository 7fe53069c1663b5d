import struct
import zlib

import pytest
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton

from inspector.model.address import DiskAddress, StateAddress, StoreAddress
from inspector.model.subjects import Comparison, Entry, Given, Moment, TreeComparison
from inspector.model.writes import UNKNOWN, Version
from tests.support.agents import Agent, delete, edit, write
from tests.support.corpus import fingerprint
from tests.support.systems import WINDOWS

PLAN = "# Plan\n\n" + "".join(f"- step {number}\n" for number in range(1, 201))


def show(window, subject):
    window.state.subject.set(subject)
    window.settle()
    return window.find("Viewer")


def given(text, certainty="known"):
    return Given(None, "/memo.py", Version(text.encode(), certainty))


def png_claiming(width, height):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(1000))) + chunk(b"IEND", b"")


@pytest.fixture
def workspace(tmp_path, window):
    (folder := tmp_path / "workspace").mkdir()
    window.open(folder)

    def put(name, data=None):
        if data is not None:
            (folder / name).write_bytes(data)
        return DiskAddress(window.state.opened.value.workspaces[0], f"/{name}")

    return folder, put


def test_reading_and_comparing_a_real_thread_by_keyboard(window, sqlite_storage):
    agent = Agent(sqlite_storage)
    first = agent.run(write("/plan.md", PLAN), write("/old.txt", "x\n"), write("/memories/m.md", "tea\n"))
    agent.run(edit("/plan.md", "step 50\n", "stage 50\n"), delete("/old.txt"), write("/new.txt", "y\n"))
    untouched = fingerprint(sqlite_storage.sources)
    window.open(*sqlite_storage.sources)

    viewer = show(window, Entry(StateAddress("t", "/plan.md"), line=150))
    source = viewer.pages.source.canvas
    assert source.current_row == 149
    assert source.is_in_view((149, 0))
    window.press("Ctrl+F")
    window.type("Find", "step 19")
    window.until(lambda: "of 11" in window.text(viewer))
    window.press("Return")
    assert source.match.start == source.texts[1].characters.index("step 191")
    window.press("Esc")
    window.press("Ctrl+G")
    window.type("Find", "7")
    window.press("Return")
    assert (source.current_row, source.hasFocus()) == (6, True)

    window.press("Ctrl+Shift+2")
    window.until(lambda: "step 200" in window.find("Markdown preview").toPlainText())
    assert "#" not in window.find("Markdown preview").toPlainText()
    window.press("Ctrl+Shift+3")
    diff = window.find("Differences")
    assert "+1\n−1" in window.text(viewer)
    assert (diff.columns, len(diff.rows)) == (2, 9)
    window.press("Ctrl+Shift+U")
    assert (diff.columns, len(diff.rows)) == (1, 10)
    window.press("Return")
    assert len(diff.rows) == 57

    show(window, TreeComparison(Moment("t", first), Moment("t")))
    assert window.rows("Changed files")[:3] == [
        "/new.txt added +1 −0",
        "/old.txt deleted +0 −1",
        "/plan.md modified +1 −1",
    ]
    window.press("F7")
    window.press("F7")
    assert (viewer.header.path.text(), diff.texts[0].characters) == ("/old.txt", "x\n")
    window.pick("Changed files", "/plan.md")
    assert "stage 50" in diff.texts[1].characters
    show(window, TreeComparison(Moment("t"), Moment("t")))
    assert "Nothing differs" in window.text(viewer)

    show(window, Entry(StoreAddress(("users", "alice", "memories"), "/m.md")))
    assert source.texts[1].characters == "tea\n"
    assert not viewer.header.modes.buttons["diff"].isEnabled()
    window.press("Ctrl+Shift+4")
    assert "users › alice › memories" in window.text(viewer)
    assert '"content": "tea\\n"' in window.find("Stored value").texts[1].characters
    show(window, Entry(StateAddress("nope", "/plan.md")))
    assert "no thread 'nope'" in window.text(viewer)
    assert fingerprint(sqlite_storage.sources) == untouched


def test_secrets_are_masked_but_saved_exactly(window, workspace, tmp_path):
    _, put = workspace
    data = "KEY=hunter2\r\nNAME=a\u00a0b".encode()
    viewer = show(window, Entry(put(".env", data)))
    window.choose("Copy contents")
    assert QGuiApplication.clipboard().text().startswith("KEY=•")
    assert "hunter2" not in viewer.pages.source.text.characters
    window.choose("Show as hex")
    assert "Masked" in window.text(viewer)
    window.click(viewer.pages.banner.findChild(QPushButton))
    assert viewer.pages.source.text.characters.startswith("00000000  4b 45 59 3d 68")
    window.choose("Copy contents")
    assert QGuiApplication.clipboard().text().encode() == data

    window.choose("Save contents as")
    dialog = window.until(window.dialog)
    dialog.findChild(QLineEdit).setText(str(tmp_path / "saved"))
    dialog.accept()
    window.until((tmp_path / "saved").exists)
    assert (tmp_path / "saved").read_bytes() == data


def test_images_markup_and_oversized_entries(window, workspace):
    folder, put = workspace
    red = QImage(300, 200, QImage.Format.Format_RGB32)
    red.fill(QColor("#ff0000"))
    assert red.save(str(folder / "red.png"))

    def shows_red():
        picture = viewer.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
        return b"\xff\0\0" * 20 in bytes(picture.constBits())

    for name in ("red.jpg", "red.webp", "red.bmp"):
        assert red.save(str(folder / name))
        assert show(window, Entry(put(name))).pages.picture.isVisible()
    viewer = show(window, Entry(put("red.png")))
    assert shows_red()
    window.click("Source")
    assert "PNG" in viewer.pages.source.text.characters

    markup = f'<img src="{folder}/red.png">\n\n![red]({folder}/red.png)\n'
    show(window, Entry(put("page.md" if WINDOWS else "<b>page.md", markup.encode())))
    window.click("Preview")
    assert "<img src=" in window.find("Markdown preview").toPlainText()
    assert not shows_red()

    for name, data, said in [
        ("bomb.png", png_claiming(30_000, 30_000), "30,000 × 30,000"),
        ("cut.png", png_claiming(100, 100), "damaged"),
        ("big.txt", b"a line of text, much like the others\n" * 150_000, "Showing the first 4.0 MB of 5.5 MB"),
        ("empty.txt", b"", "This file is empty"),
        ("gone.txt", None, "no such file"),
    ]:
        show(window, Entry(put(name, data)))
        assert said in window.text(viewer)
    show(window, Comparison(given("a"), given("a line\n" * 1_000_000)))
    assert "not compared here" in window.text(viewer)
    assert not window.errors


def test_a_refresh_keeps_the_place_and_scrubbing_never_blanks(window, workspace):
    _, put = workspace
    viewer = show(window, Entry(put("plan.md", PLAN.encode())))
    source = viewer.pages.source.canvas
    source.scroll_by(90)
    put("plan.md", PLAN.encode() + b"more\n")
    window.shell.refresh()
    window.settle()
    assert (source.top, len(source.rows)) == ((90, 0), 203)

    show(window, Comparison(Given(None, "/memo.py", UNKNOWN), given("x\n", "rebuilt")))
    assert [caption.note.split()[0] for caption in viewer.pages.diff.canvas.captions] == ["unknown", "rebuilt"]
    turns = []
    viewer.pages.holder.currentChanged.connect(turns.append)
    viewer._slow.setInterval(60_000)
    code = "def f(): pass\n" * 600
    for number in range(30):
        window.state.subject.set(Comparison(given(code), given(f"{code}return {number}\n")))
        window.wait(0.002)
    window.settle()
    new = viewer.pages.diff.diff.new
    assert (new.characters[-10:], new.rough, turns) == ("return 29\n", False, [])


def test_further_modes_come_from_other_features(window, workspace):
    from inspector.ui.viewer.feature import ViewerFeature

    window.shell.viewer_modes["extra"] = ("Extra", lambda: QLabel("An extra page"))
    feature = ViewerFeature(window.shell)
    show(window, Entry(workspace[1]("a.txt", b"a")))
    feature.actions["extra"].trigger()
    window.settle()
    assert "An extra page" in window.text()
