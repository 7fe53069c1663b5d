from dataclasses import asdict

import click

from inspector.api.connections import try_connection
from inspector.cli.connecting import need_sources, with_connection
from inspector.cli.options import json_option
from inspector.cli.output import print_json, warn
from inspector.cli.terminal import print_table
from inspector.model.connection import Connection
from inspector.model.errors import SourceError
from inspector.sources.opening import open_sources


@click.command("check")
@with_connection
@json_option
def command(connection: Connection, as_json: bool) -> None:
    """Test the sources, and show what each one holds."""
    need_sources(connection)
    with open_sources(Connection()) as sources:
        trial = try_connection(sources, connection)
    warn(trial.warnings)
    if problem := trial.wanted.message if trial.wanted else trial.error:
        raise SourceError(problem)
    if as_json:
        print_json([asdict(finding) for finding in trial.findings])
    else:
        rows = ((finding.place, finding.label, finding.detail) for finding in trial.findings)
        print_table(("place", "source", "holds"), rows, empty="Nothing.")
