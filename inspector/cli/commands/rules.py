import click

from inspector.api.cleanup.overview import save_rules, saved_rules
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json
from inspector.cli.terminal import print_table
from inspector.model.cleanup_rule import age_text, parse_rule
from inspector.model.errors import BadInputError
from inspector.model.store import dotted
from inspector.sources.opened import Sources


@click.command("rules")
@with_sources()
@click.option("--add", multiple=True, metavar="RULE", help="Save a rule such as 'users.*.episodic=7d'. Repeatable.")
@click.option("--remove", multiple=True, metavar="RULE", help="Remove a saved rule. Repeatable.")
def command(sources: Sources, as_json: bool, add: tuple[str, ...], remove: tuple[str, ...]) -> None:
    """List or change the clean-up rules saved for a Store. `purge --saved-rules` applies them."""
    rules, going = saved_rules(sources), [*map(parse_rule, remove)]
    for rule in going:
        if rule in sources.connection.cleanup_rules:
            raise BadInputError(f"The rule {rule} belongs to the saved connection; remove it in its settings.")
        if rule not in rules:
            raise BadInputError(f"The rule {rule} is not saved; run `rules` alone to list those that are.")
    if add or remove:
        save_rules(sources, [*(rule for rule in rules if rule not in going), *map(parse_rule, add)])
    rules = saved_rules(sources)
    if as_json:
        print_json([{"namespace": rule.pattern, "older_than": age_text(rule.age)} for rule in rules])
    else:
        rows = ((dotted(rule.pattern), age_text(rule.age)) for rule in rules)
        print_table(("namespace", "after"), rows, "No rules are saved for this Store.")
