"""Printing: JSON for programs, tables for people, and never a stored escape sequence."""

import json
import sys
from collections.abc import Iterable
from typing import Any

import click

from inspector.formats.plain import jsonable
from inspector.model.errors import Problem
from inspector.model.text import printable


def say(message: str) -> None:
    """A line on standard error."""
    click.echo(printable(message), err=True)


def warn(warnings: Iterable[str | Problem]) -> None:
    for warning in warnings:
        say(f"Warning: {warning if isinstance(warning, str) else warning.message}")


def print_json(document: Any) -> None:
    """ASCII only, so that no control character and no locale can change it."""
    click.echo(json.dumps(jsonable(document)))


def print_json_list(documents: Iterable[Any]) -> None:
    """One JSON list, written as its entries arrive, so that a million of them need no memory."""
    opening = "["
    for document in documents:
        sys.stdout.write(opening + json.dumps(jsonable(document)))
        opening = ", "
    click.echo("[]" if opening == "[" else "]")


def print_bytes(data: bytes) -> None:
    """Exact for a pipe or a file. A terminal gets text that it can't act on."""
    if sys.stdout.isatty():
        text = printable(data.decode(errors="backslashreplace").replace("\r\n", "\n"))
        click.echo(text, nl=not text.endswith("\n"))
    else:
        click.echo(data, nl=False)
