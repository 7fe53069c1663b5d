"""A sandbox run, told in the terminal."""

import difflib
import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import TerminalBar
from inspector.cli.terminal import print_table, wrapped
from inspector.cli.write_rows import landing, print_writes
from inspector.formats.json_forms import to_json
from inspector.model.progress import Progress
from inspector.model.run import events
from inspector.model.run.script import Decision, Script
from inspector.model.text import one_line, printable

_LAST_LINES = 12


class RunReport:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._events: list[events.RunEvent] = []
        self._speaking: str | None = None

    def list_scripts(self, scripts: Sequence[Script]) -> None:
        if self._as_json:
            print_json([{"name": it.name, "title": it.title, "description": it.description} for it in scripts])
        else:
            print_table(("name", "title"), ((it.name, it.title) for it in scripts), empty="No scripts.")

    def take(self, event: events.RunEvent, bar: TerminalBar) -> None:
        self._events.append(event)
        bar.hide()
        if self._speaking and getattr(event, "message_id", None) != self._speaking:
            self._speaking = None
            click.echo()
        if isinstance(event, events.Said) and not self._as_json:
            self._speaking = event.message_id
            click.echo(printable(event.text), nl=False)
        elif isinstance(event, events.Started) and event.isolation.level == "none":
            warn([event.isolation.detail])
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
            if event.details and not self._as_json:
                say(textwrap.indent("\n".join(event.details.splitlines()[-_LAST_LINES:]), "  "))
        if not self._speaking and not isinstance(event, events.Finished | events.ApprovalNeeded):
            bar.show()
        if isinstance(event, events.Ready):
            bar.advance(Progress("Running..."))

    def finish(self) -> int:
        """Prints the results, and returns the exit status."""
        if self._all(events.Ready):
            print_json(self._document()) if self._as_json else self._print_tables()
        for check in self._all(events.Checked):
            if not check.met:
                call = " ".join(filter(None, (check.tool, check.path, check.line and f"(line {check.line})")))
                say(f"Not as expected: {call}: expected {check.expected}, got {check.actual}.")
        (finished,) = self._all(events.Finished)
        return 2 if finished.failed else 1 if finished.unmet else 0

    def _all(self, kind: type) -> list[Any]:
        return [event for event in self._events if isinstance(event, kind)]

    def _routes(self) -> dict[str, str]:
        ready = self._all(events.Ready)[-1]
        others = {prefix: f"other:{name}" for prefix, name in ready.other_routes}
        return {route.prefix: route.target for route in ready.routes} | others

    def _document(self) -> dict[str, Any]:
        replies: dict[str, str] = {}
        for said in self._all(events.Said):
            replies[said.message_id] = replies.get(said.message_id, "") + said.text
        document = {
            "isolation": self._all(events.Started)[0].isolation.level,
            "writes": [to_json(event.write) for event in self._all(events.Wrote)],
            "routes": self._routes(),
            "calls": [asdict(event) for event in self._all(events.Called)],
            "checks": [asdict(event) for event in self._all(events.Checked)],
            "replies": list(replies.values()),
            "errors": [
                {"message": it.message, "details": it.details, "remedies": list(map(asdict, it.remedies))}
                for it in self._all(events.Failed)
            ],
        }
        for compared in self._all(events.Compared):
            document["compared"] = [
                {
                    "original": pair.original and to_json(pair.original),
                    "replayed": pair.replayed and to_json(pair.replayed),
                    "moved": pair.moved,
                }
                for pair in compared.pairs
            ]
        return document

    def _print_tables(self) -> None:
        routes = "  ".join(f"{prefix}={target}" for prefix, target in self._routes().items())
        click.echo(f"Isolation: {self._all(events.Started)[0].isolation.label}")
        click.echo(wrapped("Routes: ", printable(routes) or "unknown") + "\n")
        print_writes(event.write for event in self._all(events.Wrote))
        for compared in self._all(events.Compared):
            moved = (pair for pair in compared.pairs if pair.moved)
            click.echo()
            rows = ((pair.original.path, landing(pair.original), landing(pair.replayed)) for pair in moved)
            print_table(("moved", "from", "to"), rows, empty="No write is known to have moved.")
            if unsure := sum(pair.moved is None for pair in compared.pairs):
                click.echo(f"Can't tell for {unsure:,} of the writes: one side is missing, or its place is unknown.")
        if checks := self._all(events.Checked):
            click.echo(f"\n{sum(check.met for check in checks)} of {len(checks)} expectations met.")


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
