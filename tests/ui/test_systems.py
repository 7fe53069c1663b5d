"""The window on a Mac, and on a Linux that lacks a library or a font."""

import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtGui import QAction

from inspector.model.errors import InspectorError
from inspector.settings.folders import resource
from inspector.system.fonts import font_package
from inspector.system.keys import own_shortcut
from inspector.ui.startup import preflight
from tests.support.agents import Agent, write
from tests.support.systems import linux_only
from tests.support.window import WindowDriver

# As Qt writes them: Ctrl is Cmd, and Meta is Control.
KEPT_BY_MACOS = {
    *(f"Ctrl+Shift+{key}" for key in "345Q/"),
    *(f"Ctrl+{key}" for key in ("H", "M", "Space", "Tab", "`", "Alt+H", "Alt+D", "Alt+8", "Alt+Esc")),
    *(f"{modifier}+{key}" for modifier in ("Alt", "Meta") for key in (*"123456789", "Left", "Right", "Up", "Down")),
    *("F5", "F11"),
}
# Ends once the window has said something, and prints that.
WINDOW = """
import asyncio
from inspector.__main__ import main
from inspector.ui.startup import lifetime

async def open_and_listen(shell, open_launch=lifetime.open_launch):
    await open_launch(shell)
    while shell.window.banner.isHidden():
        await asyncio.sleep(0.05)
    print(shell.window.banner.message.text())
    shell.window.close()

if __name__ == "__main__":
    lifetime.open_launch = open_and_listen
    main()
"""

on_linux = linux_only("Other systems bring their own libraries and fonts.")


def test_on_a_mac_no_shortcut_is_the_systems_and_the_menus_have_their_roles(qt_loop, monkeypatch):
    monkeypatch.setattr("inspector.ui.window.own_shortcut", partial(own_shortcut, macos=True))
    window = WindowDriver(qt_loop)
    actions = [action for menu in window.main.menus.values() for action in menu.actions()]
    keys = [action.shortcut().toString() for action in actions if not action.shortcut().isEmpty()]
    roles = {action.menuRole(): action.text() for action in actions}
    window.close()
    assert len(set(keys)) == len(keys) > 30 and not KEPT_BY_MACOS & set(keys)
    assert (roles[QAction.MenuRole.QuitRole], roles[QAction.MenuRole.AboutRole]) == ("Quit", "About Memory Inspector")


def test_no_sentence_spells_out_a_modifier_key():
    sources = (path.read_text(encoding="utf-8") for path in (resource().parent / "inspector").rglob("*.py"))
    sentences = [found for text in sources for found in re.findall(r'\btr\(\s*"([^"]*)"', text)]
    assert len(sentences) > 1000 and not [it for it in sentences if re.search(r"\b(Ctrl|Alt)\+", it)]


@on_linux
@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"WAYLAND_DISPLAY": "w"}, "libwayland-cursor0"),
        ({"QT_QPA_PLATFORM": "wayland-egl;xcb"}, "libwayland-cursor0"),
        ({"DISPLAY": ":9"}, "libxcb-cursor0"),
    ],
)
def test_a_missing_library_is_named_with_its_package(monkeypatch, variables, named):
    monkeypatch.setattr(os, "environ", variables)
    monkeypatch.setattr(preflight, "_loads", lambda library: "cursor" not in library)
    with pytest.raises(InspectorError, match=f"apt install {named}$"):
        preflight.check_display(screenshot=False)


@on_linux
def test_without_waylands_libraries_x11_serves(monkeypatch):
    monkeypatch.setattr(os, "environ", {"WAYLAND_DISPLAY": "w", "DISPLAY": ":9"})
    monkeypatch.setattr(preflight, "_loads", lambda library: "wayland" not in library)
    preflight.check_display(screenshot=False)
    assert os.environ["QT_QPA_PLATFORM"] == "xcb"


def with_fonts(folder, files, *arguments):
    (folder / "fonts").mkdir()
    for file in files:
        (folder / "fonts" / os.path.basename(file)).symlink_to(file)
    (folder / "fonts.conf").write_text(
        f"<fontconfig><dir>{folder}/fonts</dir><cachedir>{folder}/cache</cachedir></fontconfig>"
    )
    variables = os.environ | {"FONTCONFIG_FILE": str(folder / "fonts.conf")}
    return subprocess.run([sys.executable, *arguments], env=variables, capture_output=True, text=True, timeout=120)


@on_linux
def test_a_missing_font_is_named_with_its_package(sqlite_storage, tmp_path):
    if not (latin := next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)):
        pytest.skip("It needs DejaVu Sans, as a font with no Chinese.")
    Agent(sqlite_storage).run(write("/a.md", "one"), prompt="记住我的偏好")
    (tmp_path / "window.py").write_text(WINDOW)
    done = with_fonts(tmp_path, [latin], tmp_path / "window.py", sqlite_storage.checkpoints_source)
    assert "sudo apt install fonts-noto-cjk." in done.stdout


@on_linux
def test_with_no_font_at_all_it_says_so(tmp_path):
    done = with_fonts(tmp_path, [], "-m", "inspector")
    assert done.returncode == 2 and done.stderr.endswith("sudo apt install fonts-dejavu-core\n")


def test_each_script_has_its_package():
    packages = ["fonts-noto-cjk", "fonts-noto-cjk", "fonts-noto-core", "fonts-noto-color-emoji", None, None]
    assert list(map(font_package, "한。ह🙂\u200b\ue000")) == packages


def test_the_demo_needs_only_a_latin_font():
    files = [
        path
        for folder in ("demo", "scripts")
        for path in resource(folder).rglob("*")
        if path.suffix in (".py", ".toml", ".md")
    ]
    used = {character for path in files for character in path.read_text(encoding="utf-8")}
    # Windows Glyph List 4 has the block, as DejaVu and Liberation do.
    assert "".join(sorted(used - {"█"})).encode("cp1252")
