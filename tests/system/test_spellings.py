"""Each system's paths, environment and keys, which can be worked out on any system."""

import sqlite3
from contextlib import closing
from urllib.parse import unquote

import pytest

from inspector.cleanup.export_names import Names
from inspector.sandbox.guest import system as guest
from inspector.system import environment, paths, terminal

LONG = "\\".join(["folder" * 10] * 5)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (r"C:\work\a.md", r"C\work\a.md"),
        (r"D:\work\a.md", r"D\work\a.md"),
        (r"\\server\share\a.md", r"UNC\server\share\a.md"),
        (r"\\?\C:\work\a.md", r"C\work\a.md"),
        (r"\\?\UNC\server\share\a.md", r"UNC\server\share\a.md"),
    ],
)
def test_the_host_and_the_guest_give_each_drive_a_folder_in_the_mirror(path, name):
    for side in (paths, guest):
        assert side.mirror_name(path, windows=True) == name
        assert side.mirrored_path(name, windows=True) == paths.plain_path(path, windows=True)
        assert side.mirrored_path(side.mirror_name("/work/a.md", windows=False), windows=False) == "/work/a.md"


@pytest.mark.parametrize(
    ("path", "opened"),
    [
        (r"C:\a b\100%#.db", r"C:/a b/100%#.db"),
        (r"\\?\C:\a.db", "C:/a.db"),
        (r"\\server\share\a.db", r"\\server\share\a.db"),
        (rf"C:\{LONG}\a.db", rf"\\?\C:\{LONG}\a.db"),
        (rf"\\server\share\{LONG}\a.db", rf"\\?\UNC\server\share\{LONG}\a.db"),
    ],
)
def test_a_sqlite_uri_names_no_host(path, opened):
    uri = paths.sqlite_uri(path, windows=True)
    assert unquote(uri.removeprefix("file:").removeprefix("///")) == opened
    with closing(sqlite3.connect(f"{uri}?mode=memory", uri=True)) as connection:
        assert connection.execute("SELECT 1").fetchall() == [(1,)]
    assert guest.path_of_uri(f"{uri}?mode=ro", windows=True) == paths.plain_path(opened, windows=True)


def test_a_file_url_may_name_a_drive_or_a_share():
    for rest, path in {
        "/C:/a.db": "C:/a.db",
        "localhost/C:/a.db": "C:/a.db",
        "nas/data/a.db": "//nas/data/a.db",
    }.items():
        assert paths.path_of_file_url(rest, windows=True) == path


def test_a_stored_name_never_leads_to_another_folder_or_host():
    for name in ("..", r"..\..\secret", r"C:\secret", "C:secret", r"\\host\share"):
        assert not paths.is_one_name(name, windows=True)
    assert paths.is_one_name(r"a\b:c", windows=False)
    for path in (r"\\host\share", "//host/share", r"\\?\UNC\host\share", r"\??\UNC\host\share"):
        assert paths.is_on_network(path, windows=True)
    assert not paths.is_on_network(r"\\?\C:\work", windows=True)


def test_a_windows_folder_named_dev_is_no_device():
    assert [guest.is_device(it, windows=True) for it in (r"\\.\NUL", r"C:\dev\a", r"\\.\C:\a")] == [True, False, False]


@pytest.mark.parametrize("room", [60, 120, 220])
def test_exported_paths_fit_the_room_and_stay_apart(room):
    names = Names("manifest", room)
    wanted = [
        [*["folder" * width] * depth, "name" * width + end]
        for depth in range(9)
        for width in (1, 9, 90)
        for end in "ab"
    ]
    placed = ["/".join(names.place(parts)) for parts in wanted]
    assert max(map(len, placed)) <= room and len(set(placed)) == len(wanted)
    assert placed[0] == "namea"


def test_each_system_gives_an_agent_what_it_needs(monkeypatch):
    for name in ("USERNAME", "APPDATA", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "value")
    assert {"USERNAME", "APPDATA", "OPENAI_API_KEY"} & environment.system_variables("win32").keys() == {
        "USERNAME",
        "APPDATA",
    }
    assert "APPDATA" not in environment.system_variables("linux")
    assert environment.program_folders("darwin")[0] == "/opt/homebrew/bin"


def test_a_backslash_in_an_argument_belongs_to_a_windows_path():
    assert terminal.split_arguments(r'C:\a "D:\b c"', windows=True) == [r"C:\a", r"D:\b c"]
    assert terminal.quoted_argument(r"C:\b c", windows=True) == r'"C:\b c"'
