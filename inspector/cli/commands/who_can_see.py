import click

from inspector.api.visibility import who_can_see
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json, warn
from inspector.cli.terminal import waiting, wrapped
from inspector.model.address import Address, StoreAddress
from inspector.model.errors import BadInputError
from inspector.model.store import parse_namespace
from inspector.model.text import one_line
from inspector.model.visibility import Question
from inspector.sources.opened import Sources


@click.command("who-can-see")
@with_sources()
@click.option("--path", metavar="P", help="A path as the agent would type it.")
@click.option("--thread", metavar="T", help="The thread that asks for the path.")
@click.option("--user", metavar="ID", help="The user who asks, if not the thread's own.")
@click.option("--namespace", metavar="NS", help="With --key, a Store item in place of a path.")
@click.option("--key", metavar="K", help="The Store item's key.")
def command(
    sources: Sources,
    as_json: bool,
    path: str | None,
    thread: str | None,
    user: str | None,
    namespace: str | None,
    key: str | None,
) -> None:
    """Tell who can see a path or an item, and for how long.

    It follows the path to its place and, if nothing is there, tells where it is instead.
    """
    asked: Address | Question
    if path is not None and namespace is None and key is None:
        asked = Question(path, thread, user)
    elif path is None and namespace is not None and key is not None:
        asked = StoreAddress(parse_namespace(namespace), key)
    else:
        raise BadInputError("Give either --path, or both --namespace and --key.")
    with waiting("Following the routes..."):
        answer = next(filter(None, who_can_see(sources, asked)))
    warn(note for note in answer.notes if note not in sources.warnings)
    groups = answer.sharers, answer.shown_to, answer.instead
    sharers, shown_to, instead = ([lead.naming(lead.thread_id) for lead in leads] for leads in groups)
    if as_json:
        item = answer.address if isinstance(answer.address, StoreAddress) else None
        print_json(
            {"path": answer.path, "place": answer.place, "present": answer.present}
            | {"namespace": item and item.namespace, "key": item and item.key, "route": answer.route}
            | {"audience": answer.audience, "lifetime": answer.lifetime, "writers": sharers, "instead": instead}
            | {"shown_to": shown_to}
        )
        return
    lines = [("Route", answer.route), ("Place", answer.where), ("Is it there", answer.state)]
    lines += [("Seen by", answer.audience), ("Lives", answer.lifetime)]
    for name, texts in (("Written by", sharers), ("Shown to", shown_to), ("Instead", instead)):
        lines += ((name, text) for text in texts)
    for name, text in lines:
        click.echo(wrapped(f"{name + ':':13}", one_line(text, 1000)))
