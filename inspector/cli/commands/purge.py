from functools import partial

import click

from inspector.api.public import Inspector
from inspector.cli.changing import deleting_options, run_deletion
from inspector.cli.connecting import with_inspector
from inspector.model.errors import BadInputError


@click.command("purge")
@with_inspector()
@click.option("--namespace", metavar="NS", help="Only this namespace and those below it.")
@click.option("--older-than", metavar="AGE", help="Delete items not updated for this long, such as 7d.")
@click.option("--all", "everything", is_flag=True, help="Delete everything in and below --namespace.")
@click.option("--key", "keys", multiple=True, metavar="K", help="Delete this item of --namespace. Repeatable.")
@click.option(
    "--rule", "rules", multiple=True, metavar="RULE", help="Apply a rule such as 'users.*.episodic=7d'. Repeatable."
)
@click.option("--saved-rules", "use_saved", is_flag=True, help="Apply the rules that `rules` lists.")
@click.option("--orphans", is_flag=True, help="Delete embeddings whose item has gone.")
@deleting_options
def command(
    memory: Inspector,
    as_json: bool,
    namespace: str | None,
    older_than: str | None,
    everything: bool,
    keys: tuple[str, ...],
    rules: tuple[str, ...],
    use_saved: bool,
    orphans: bool,
    yes: bool,
    erase: bool,
) -> None:
    """Delete expired or chosen Store items, with undo.

    It takes the expired items unless an option chooses others, and lists them before it asks.
    """
    if namespace == "":
        # An unset variable in a script must not widen a deletion to the whole Store.
        raise BadInputError("--namespace is empty; name one, or leave the option out to cover the whole Store.")
    ways = sum(map(bool, (older_than is not None, everything, keys, rules or use_saved, orphans)))
    if ways > 1:
        raise BadInputError("--older-than, --all, --key, rules and --orphans each choose what to delete; give one.")
    if (everything or keys) and namespace is None:
        raise BadInputError("--all and --key need a namespace; add --namespace.")
    if (rules or use_saved) and namespace:
        raise BadInputError("A rule names its own namespaces; leave --namespace out.")
    plan = partial(
        memory.purge,
        namespace,
        expired=not ways,
        older_than=older_than,
        everything=everything,
        keys=keys,
        rules=rules,
        saved_rules=use_saved,
        orphans=orphans,
    )
    run_deletion(plan, as_json=as_json, yes=yes, erase=erase)
