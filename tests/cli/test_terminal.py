"""Tables fit a terminal without losing anything, and stay one line to a row in a pipe."""

import sys

import pytest

from inspector.cli.terminal import print_table

HEADINGS = ("thread", "step", "path", "title")
ROWS = [("t" * 20, 1, "/术语表.md", "one two three four five six seven eight"), ("t" * 20, 12, "/b.md", "")]


@pytest.fixture
def shown(capsys, monkeypatch):
    def show(columns, **options):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: columns is not None)
        monkeypatch.setenv("COLUMNS", str(columns or 10))
        print_table(HEADINGS, ROWS, "None.", **options)
        return capsys.readouterr().out.replace("\x1b[1m", "").replace("\x1b[0m", "").splitlines()

    return show


def test_a_pipe_and_a_wide_terminal_get_a_line_for_each_row(shown):
    assert shown(None, grouped=True) == shown(200, grouped=True)
    assert shown(None)[1] == "t" * 20 + "     1  /术语表.md  one two three four five six seven eight"


def test_what_does_not_fit_goes_on_further_lines(shown):
    assert shown(40) == [
        "THREAD                STEP  PATH",
        "    TITLE",
        "tttttttttttttttttttt     1  /术语表.md",
        "    one two three four five six seven",
        "    eight",
        "tttttttttttttttttttt    12  /b.md",
    ]


def test_a_shared_first_column_becomes_a_heading(shown):
    assert shown(60, grouped=True) == [
        "STEP  PATH        TITLE",
        "",
        "Thread tttttttttttttttttttt",
        "   1  /术语表.md  one two three four five six seven eight",
        "  12  /b.md",
    ]
