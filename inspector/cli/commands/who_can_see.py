import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import wrapped
from inspector.model.errors import BadInputError
from inspector.model.text import one_line


@click.command("who-can-see")
@with_inspector()
@click.option("--path", metavar="P", help="A path as the agent would type it.")
@click.option("--thread", metavar="T", help="The thread that asks for the path.")
@click.option("--user", metavar="ID", help="The user who asks, if not the thread's own.")
@click.option("--namespace", metavar="NS", help="With --key, a Store item in place of a path.")
@click.option("--key", metavar="K", help="The Store item's key.")
def command(
    memory: Inspector,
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
    if (path is None, namespace is None, key is None) not in ((False, True, True), (True, False, False)):
        raise BadInputError("Give either --path, or both --namespace and --key.")
    with progress_bar("Following the routes..."):
        answer = memory.who_can_see(path, thread_id=thread, user=user, namespace=namespace, key=key)
    warn(note for note in answer.notes if note not in memory.warnings)
    if as_json:
        print_json(answer)
        return
    lines = [("Route", answer.route), ("Place", answer.where), ("Is it there", answer.state)]
    lines += [("Seen by", answer.audience), ("Lives", answer.lifetime)]
    for name, links in (("Written by", answer.sharers), ("Shown to", answer.shown_to), ("Instead", answer.instead)):
        lines += ((name, link.naming(link.thread_id)) for link in links)
    for name, text in lines:
        click.echo(wrapped(f"{name + ':':13}", one_line(text, 1000)))
