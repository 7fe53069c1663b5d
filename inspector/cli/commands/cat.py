import click

from inspector.api.public import Inspector
from inspector.cli.connecting import say_warnings, with_inspector
from inspector.cli.options import at_option
from inspector.cli.output import print_bytes, warn
from inspector.cli.progress_bar import progress_bar
from inspector.model.errors import BadInputError


@click.command("cat")
@with_inspector()
@click.option("--thread", "thread_id", metavar="T", help="The thread whose state holds the file.")
@at_option
@click.option("--path", metavar="P", help="The file's path.")
@click.option("--namespace", metavar="NS", help="The namespace that holds the item.")
@click.option("--key", metavar="K", help="The item's key.")
def command(
    memory: Inspector,
    as_json: bool,
    thread_id: str | None,
    at: str | None,
    path: str | None,
    namespace: str | None,
    key: str | None,
) -> None:
    """Print a thread's file or a Store item.

    Give --thread and --path, or --namespace and --key. It prints the exact bytes, even with --json, and an item that
    isn't a file as its stored JSON. On a terminal, control characters are spelled out.
    """
    if thread_id is not None and path is not None and (namespace, key) == (None, None):
        with progress_bar("Reading the thread..."):
            data = memory.file(thread_id, path, at=at).data
        say_warnings(memory)
    elif namespace is not None and key is not None and (thread_id, at, path) == (None, None, None):
        with progress_bar("Reading the item..."):
            item = memory.item(namespace, key)
        data = item.data
        warn([f"{item.problem} These are its stored bytes."] if item.problem else [])
    else:
        raise BadInputError("Name one entry: either --thread and --path, or --namespace and --key.")
    print_bytes(data)
