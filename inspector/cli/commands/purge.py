import click

from inspector.api.cleanup.overview import saved_rules
from inspector.cli.changing import deleting_options, run_deletion
from inspector.cli.connecting import with_sources
from inspector.model.address import StoreAddress
from inspector.model.cleanup import (
    ByRules,
    ChosenItems,
    Expired,
    NotUpdated,
    OrphanedVectors,
    Selection,
    WholeNamespace,
)
from inspector.model.cleanup_rule import parse_age, parse_rule
from inspector.model.errors import BadInputError
from inspector.model.store import parse_namespace
from inspector.sources.opened import Sources


@click.command("purge")
@with_sources()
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
    sources: Sources,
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
    if sum(map(bool, (older_than is not None, everything, keys, rules or use_saved, orphans))) > 1:
        raise BadInputError("--older-than, --all, --key, rules and --orphans each choose what to delete; give one.")
    if (everything or keys) and namespace is None:
        raise BadInputError("--all and --key need a namespace; add --namespace.")
    labels = parse_namespace(namespace or "")
    selection: Selection = Expired(labels)
    if older_than is not None:
        selection = NotUpdated(parse_age(older_than), labels)
    elif everything:
        selection = WholeNamespace(labels)
    elif keys:
        selection = ChosenItems(tuple(StoreAddress(labels, key) for key in keys))
    elif orphans:
        selection = OrphanedVectors(labels)
    elif rules or use_saved:
        if labels:
            raise BadInputError("A rule names its own namespaces; leave --namespace out.")
        selection = ByRules((*map(parse_rule, rules), *(saved_rules(sources) if use_saved else ())))
        if not selection.rules:
            raise BadInputError("No rules are saved for this Store; save one with `rules --add`.")
    run_deletion(sources, selection, as_json=as_json, yes=yes, erase=erase)
