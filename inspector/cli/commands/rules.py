import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.cleanup_rule import age_text
from inspector.model.store import dotted


@click.command("rules")
@with_inspector()
@click.option("--add", multiple=True, metavar="RULE", help="Save a rule such as 'users.*.episodic=7d'. Repeatable.")
@click.option("--remove", multiple=True, metavar="RULE", help="Remove a saved rule. Repeatable.")
def command(memory: Inspector, as_json: bool, add: tuple[str, ...], remove: tuple[str, ...]) -> None:
    """List or change the clean-up rules saved for a Store. `purge --saved-rules` applies them."""
    with progress_bar("Reading the rules..."):
        rules = memory.rules(add=add, remove=remove)
    if as_json:
        print_json(rules)
    else:
        rows = ((dotted(rule.pattern), age_text(rule.age)) for rule in rules)
        print_table(("namespace", "after"), rows, "No rules are saved for this Store.")
