"""Tables and sentences for people. On a terminal they fit its width; in a pipe each row or sentence is one line."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from datetime import datetime

import click

from inspector.cli.progress_bar import progress_bar
from inspector.model.progress import track
from inspector.model.text import one_line, printable, visible_name

_GAP = "  "
_INDENT = "    "
# The columns whose cells name something, in every table. Other cells are prose, whose spacing means nothing.
_NAMES = frozenset({"thread", "namespace", "key", "path", "name", "where"})
_VERBATIM = "content"  # the heading of a file's own lines, whose indentation counts


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str, *, grouped: bool = False
) -> None:
    """Nothing is cut to fit, since ids and paths get copied: the columns that don't fit go on a further line.

    Before that, a `grouped` table gives up its first column, which then heads the rows that share it.
    """
    from rich.cells import cell_len

    room = _room()
    with progress_bar("Reading the rows..."):
        values = list(track(rows, "Reading the rows..."))
        lines = [[it.upper() for it in headings]]
        for row in track(values, "Laying out the table..."):
            lines.append([_cell(*cell, brief=bool(room)) for cell in zip(row, headings, strict=True)])
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        numeric = [any(type(value) is int for value in column) for column in zip(*values, strict=True)]
    if not values:
        click.echo(empty)
        return

    def padded(cell: str, column: int) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return padding + cell if numeric[column] else cell + padding

    grouped = grouped and len(_fold(widths, room)) > 1
    folds = _fold(widths, room, first=int(grouped))
    for number, line in enumerate(lines):
        if grouped and number and (number == 1 or line[0] != lines[number - 1][0]):
            click.secho(f"\n{headings[0].capitalize()} {line[0]}".strip(" "), bold=True)
        for fold in folds:
            indent = "" if fold is folds[0] else _INDENT
            if text := _GAP.join(padded(line[column], column) for column in fold).rstrip():
                is_prose = len(fold) == 1 and fold[0] == len(widths) - 1 and headings[-1] not in (*_NAMES, _VERBATIM)
                click.secho(wrapped(indent, text) if is_prose else indent + text, bold=not number or None)


def wrapped(label: str, text: str) -> str:
    """The text hangs beside its label, and breaks only at spaces."""
    if not (room := _room()) or not text:
        return label + text
    hanging = " " * len(label)
    return textwrap.fill(
        text, room, initial_indent=label, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )


def _room() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def _fold(widths: Sequence[int], room: int | None, first: int = 0) -> list[list[int]]:
    """The columns of each line of a row."""
    folds, used = [[first]], widths[first]
    for column in range(first + 1, len(widths)):
        used += len(_GAP) + widths[column]
        if room and used > room:
            folds.append([])
            used = len(_INDENT) + widths[column]
        folds[-1].append(column)
    return folds


def _cell(value: object, heading: str, *, brief: bool) -> str:
    if heading == _VERBATIM:
        return printable(str(value)).expandtabs(4)
    if heading in _NAMES and isinstance(value, str):
        return visible_name(value, mark_spaces=False)
    if isinstance(value, datetime):
        local = value.astimezone()
        return f"{local:%Y-%m-%d %H:%M:%S}" if brief else local.isoformat(timespec="seconds")
    return "-" if value is None else one_line(str(value), 300)
