import click

from inspector.api.public import Inspector
from inspector.cli.options import json_option
from inspector.cli.output import print_json, say
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table


@click.command("lab")
@click.argument("experiment", nargs=-1)
@json_option
def command(experiment: tuple[str, ...], as_json: bool) -> None:
    """Try nine ways of reading back what an agent wrote.

    Each experiment writes three files to scratch storage, and compares their SHA-256 after reading. EXPERIMENT is a
    name that `run --list-scripts` shows under lab/; without one, all run. Exit status 1 means that a result was not
    the expected one.
    """
    with progress_bar("Running the experiments"), Inspector() as nothing:
        results = nothing.lab(*experiment)
    if as_json:
        print_json(results)
    else:
        rows = ((it.title, "yes" if it.met else "NO", it.expected, it.observed) for it in results)
        print_table(("read with", "as expected", "expected", "observed (SHA-256)"), rows, empty="No experiments.")
    problems = dict.fromkeys(result.problem for result in results if result.problem)
    for problem in problems:
        say(f"Error: {problem}")
    click.get_current_context().exit(2 if problems else 0 if all(result.met for result in results) else 1)
