import click

from inspector.api.public import Inspector
from inspector.cli.options import json_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.text import printable


@click.command("project")
@click.argument("folder", default=".")
@json_option
def command(folder: str, as_json: bool) -> None:
    """Show a project's agents, and where it keeps its memory. Nothing is run or connected to."""
    with progress_bar("Looking through the project..."), Inspector() as nothing:
        project = nothing.project(folder)
    if as_json:
        print_json(project)
        return
    warn(project.notes)
    rows = (("yes" if offer.chosen else "no", offer.label, offer.reason, offer.source) for offer in project.offers)
    print_table(("chosen", "found", "why", "source"), rows, empty="Nothing found.")
    for graph in project.graphs:
        click.echo(printable(f"Graph {graph.name}: {graph.agent}"))
    for program in project.programs:
        click.echo(printable(f"Program: {program}"))
    if project.python:
        click.echo(printable(f"Interpreter: {project.python}"))
