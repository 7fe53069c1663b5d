"""A sandbox run, told in the terminal."""

import difflib
import json
import sys
import textwrap
from collections.abc import Mapping
from typing import Any

import click

from inspector.api.running import RunResult
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import TerminalBar
from inspector.cli.terminal import print_table, wrapped
from inspector.cli.write_rows import landing, print_writes
from inspector.formats.json_forms import to_json
from inspector.formats.plain import pretty_json
from inspector.model.progress import Progress
from inspector.model.run import events
from inspector.model.run.script import Decision
from inspector.model.text import one_line, printable
from inspector.system.terminal import quoted_argument

_LAST_LINES = 12


class Commentary:
    """Tells each event as it happens."""

    def __init__(self, as_json: bool, bar: TerminalBar, *, is_program: bool) -> None:
        self._is_program, self._mid_line = is_program, False
        self._as_json = as_json
        self._bar = bar
        self._speaking: str | None = None

    def tell(self, event: events.RunEvent) -> None:
        self._bar.hide()
        if self._speaking and getattr(event, "message_id", None) != self._speaking:
            self._speaking = None
            click.echo()
        if self._mid_line and isinstance(event, events.Notice | events.Refused | events.Failed | events.Finished):
            self._mid_line = False
            click.echo(err=self._as_json)
        # JSON holds the output, so with it only someone who is watching needs to see that.
        if isinstance(event, events.Printed) and (not self._as_json or sys.stderr.isatty()):
            self._mid_line = not event.text.endswith("\n")
            click.echo(printable(event.text.replace("\r\n", "\n")), nl=False, err=self._as_json)
        elif isinstance(event, events.Said) and not self._as_json:
            self._speaking = event.message_id
            click.echo(printable(event.text), nl=False)
        elif isinstance(event, events.Started) and event.isolation.level == "none":
            warn([event.isolation.why_none if self._is_program else event.isolation.detail])
        elif isinstance(event, events.Notice | events.Refused):
            say(f"Note: {event.message}")
        elif isinstance(event, events.Wrote) and event.write.origin == "outside":
            warn([f"{event.write.tool or 'The agent'} tried to write outside the workspace: {event.write.path}"])
        elif isinstance(event, events.Called) and event.outcome == "error" and not self._as_json:
            say(f"Note: {event.tool} answered: {one_line(event.result)}")
        elif isinstance(event, events.Logged):
            say("\n".join(f"agent | {line}" for line in event.lines))
        elif isinstance(event, events.Failed):
            say(f"Error: {event.message}")
            if event.details and not self._as_json and not self._is_program:
                say(textwrap.indent("\n".join(event.details.splitlines()[-_LAST_LINES:]), "  "))
        # A program has the screen to itself, since it may be waiting for the user to type.
        if not (self._speaking or self._is_program or isinstance(event, events.Finished | events.ApprovalNeeded)):
            self._bar.show()
        if isinstance(event, events.Ready):
            self._bar.advance(Progress("Running..."))


def print_result(result: RunResult, as_json: bool, *, with_requests: bool = False) -> None:
    if result.routes is not None and as_json:
        print_json(to_json(result) | ({"requests": result.requests} if with_requests else {}))
    elif result.routes is not None:
        _print_tables(result, result.routes)
        for number, request in enumerate(result.requests if with_requests else (), 1):
            click.echo(printable(f"\nRequest {number}\n{pretty_json(request)}"))
    for check in result.checks:
        if not check.met:
            call = " ".join(filter(None, (check.tool, check.path, f"(line {check.line})" if check.line else None)))
            say(f"Not as expected: {call}: expected {check.expected}, got {check.actual}.")


def _print_tables(result: RunResult, routes: Mapping[str, str]) -> None:
    table = "  ".join(f"{prefix}={target}" for prefix, target in routes.items())
    click.echo(f"Isolation: {result.isolation.label}")
    click.echo(wrapped("Routes: ", printable(table)) + "\n" if table else "")
    print_writes(result.writes)
    if result.compared is not None:
        click.echo()
        rows = (
            (pair.original.path, landing(pair.original), landing(pair.replayed))
            for pair in result.compared
            if pair.moved and pair.original and pair.replayed
        )
        print_table(("moved", "from", "to"), rows, empty="No write is known to have moved.")
        if unsure := sum(pair.moved is None for pair in result.compared):
            click.echo(f"Can't tell for {unsure:,} of the writes: one side is missing, or its place is unknown.")
    if result.kept:
        click.echo(printable(f"\nKept. To look at it: memory-inspector open {quoted_argument(result.kept)}"))
    if result.checks:
        click.echo(f"\n{sum(check.met for check in result.checks)} of {len(result.checks)} expectations met.")


def ask_decision(approval: events.ApprovalNeeded) -> Decision:
    write = approval.write
    say(f"\nThe agent asks to run {write.tool} {write.path or json.dumps(write.arguments)}")
    if write.backend:
        say(f"It would land in {landing(write)}.")
    if write.after.certainty != "unknown":
        before, after = ((it.data or b"").decode(errors="replace").splitlines() for it in (write.before, write.after))
        say("\n".join(difflib.unified_diff(before, after, "now", "after", lineterm="")))
    kind: Any = click.prompt("Decision", type=click.Choice(approval.allowed), err=True)
    if kind != "edit":
        return Decision(kind)
    changed = click.prompt("The arguments to change, as JSON", value_proc=_json_object, err=True)
    return Decision("edit", {**write.arguments, **changed})


def _json_object(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError):
        raise click.BadParameter('type an object such as {"file_path": "/notes.md"}') from None
