import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import limit_option
from inspector.cli.output import print_json
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.store import dotted

_NAMESPACES_SHOWN = 3
_NO_USERS = "No user is known. If a label of your namespaces is the user, name it: --user-pattern 'memories.{user_id}'."


@click.command("users")
@with_inspector()
@limit_option
def command(memory: Inspector, as_json: bool, limit: int | None) -> None:
    """List the users, with their threads, namespaces and items.

    A thread's user is the one that its metadata names, or else whose namespaces it wrote to or loaded memory from.
    What the data doesn't decide is under no user.
    """
    with progress_bar("Working out the users..."):
        users = memory.users()[:limit]
    if as_json:
        print_json(users)
        return
    rows = (
        (
            it.user,
            "inferred" if it.inferred else "named",
            len(it.threads),
            it.items,
            ", ".join(map(dotted, it.namespaces[:_NAMESPACES_SHOWN]))
            + ", ..." * (len(it.namespaces) > _NAMESPACES_SHOWN),
        )
        for it in users
    )
    print_table(("user", "known", "threads", "items", "namespaces"), rows, empty=_NO_USERS)
