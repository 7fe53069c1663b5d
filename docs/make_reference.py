"""Rewrites the reference in command-line.md from the commands' own help."""

from pathlib import Path

import click

from inspector.cli import main

PAGE = Path(__file__).with_name("command-line.md")
MARKER = "<!-- Written from --help by docs/make_reference.py. -->\n"
COMMON_TO = "threads"
NOT_COMMON = ("--limit",)


def options(command: click.Command) -> list[tuple[str, str]]:
    context = click.Context(command)
    records = (parameter.get_help_record(context) for parameter in command.params)
    return [record for record in records if record]


def table(rows: list[tuple[str, str]]) -> list[str]:
    cells = ((name.replace("|", r"\|"), " ".join(text.split()).replace("|", r"\|")) for name, text in rows)
    return ["| Option | Meaning |", "|---|---|", *(f"| `{name}` | {text} |" for name, text in cells), ""] * bool(rows)


def page() -> str:
    context = click.Context(main)
    commands = {name: main.get_command(context, name) for name in main.list_commands(context)}
    common = [row for row in options(commands[COMMON_TO]) if not row[0].startswith(NOT_COMMON)]
    lines = ["", "## Options of every command that takes sources", "", *table(common), "## Commands", ""]
    for name, command in commands.items():
        arguments = " ".join(command.collect_usage_pieces(click.Context(command))[1:])
        lines += [f"### `{f'{name} {arguments}'.strip()}`", "", " ".join(command.help.split()), ""]
        lines += table([row for row in options(command) if row not in common])
    return PAGE.read_text(encoding="utf-8").partition(MARKER)[0] + MARKER + "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
