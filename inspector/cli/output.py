"""Printing: JSON for programs, tables for people, and never a stored escape sequence."""

import json
import sys
from collections.abc import Iterable
from typing import Any

import click

from inspector.cli.progress_bar import bar_set_aside, progress_bar
from inspector.formats.json_forms import to_json
from inspector.model.errors import Problem
from inspector.model.progress import track
from inspector.model.text import printable


def say(message: str) -> None:
    """A line on standard error."""
    with bar_set_aside():
        click.echo(printable(message), err=True)


def warn(warnings: Iterable[str | Problem]) -> None:
    for warning in warnings:
        say(f"Warning: {warning if isinstance(warning, str) else warning.message}")


def print_json(result: Any) -> None:
    """A result in its JSON form. ASCII only, so that no control character and no locale can change it."""
    with progress_bar("Making the JSON..."):
        text = json.dumps(to_json(result))
    with bar_set_aside():
        click.echo(text)


def print_json_list(results: Iterable[Any], doing: str) -> None:
    """One JSON list, written as its entries arrive, so that a million of them need no memory."""
    opening, on_screen = "[", sys.stdout.isatty()
    with progress_bar(doing) as bar:
        for result in track(results, doing):
            text = opening + json.dumps(to_json(result))
            if on_screen:
                bar.hide()
            with bar.lock:  # A pager that has stopped reading has the screen to itself.
                sys.stdout.write(text)
            opening = ", "
    click.echo("[]" if opening == "[" else "]")


def print_bytes(data: bytes) -> None:
    """Exact for a pipe or a file. A terminal gets text that it can't act on."""
    if sys.stdout.isatty():
        text = printable(data.decode(errors="backslashreplace").replace("\r\n", "\n"))
        click.echo(text, nl=not text.endswith("\n"))
    else:
        click.echo(data, nl=False)
