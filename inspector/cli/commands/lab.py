from contextlib import closing
from dataclasses import asdict

import click

from inspector.api.run import run_lab
from inspector.cli.output import print_json, print_table, say
from inspector.model.connection import Connection
from inspector.model.run.lab import LabResult
from inspector.sources.opening import open_sources


@click.command("lab")
@click.argument("experiment", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def command(experiment: tuple[str, ...], as_json: bool) -> None:
    """Run the storage lab: write three files, then see which ways of reading find them.

    It runs on scratch storage alone. Exit status 1 means that a result was not the expected one.
    """
    with open_sources(Connection()) as nothing, closing(run_lab(nothing, experiment)) as events:
        results = [event for event in events if isinstance(event, LabResult)]
    if as_json:
        print_json([asdict(result) for result in results])
    else:
        rows = ((it.title, it.expected, it.observed, "yes" if it.met else "NO") for it in results)
        print_table(("read with", "expected", "observed (SHA-256)", "as expected"), rows, empty="No experiments.")
    problems = dict.fromkeys(result.problem for result in results if result.problem)
    for problem in problems:
        say(f"Error: {problem}")
    click.get_current_context().exit(2 if problems else 0 if all(result.met for result in results) else 1)
