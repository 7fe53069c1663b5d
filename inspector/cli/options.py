"""Options that several commands share."""

from functools import partial

import click

_LARGEST_LIMIT = 2**62  # SQL takes 64 bits


def _check_limit(_context: click.Context, _option: click.Parameter, limit: int | None) -> int | None:
    if limit is not None and limit < 0:
        raise click.BadParameter("it must be 0 or more.")
    return limit and min(limit, _LARGEST_LIMIT)


class SourceOption(click.Option):
    """One that says how to open the sources. Help lists these after a command's own."""


source_option = partial(click.option, cls=SourceOption)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
thread_option = click.option(
    "--thread", "thread_id", required=True, metavar="T", help="The thread's id, as `threads` lists it."
)
at_option = click.option(
    "--at", metavar="ID", help="A checkpoint, as `history` lists it. Without it: what the agent would see now."
)
namespace_option = click.option(
    "--namespace", default="", metavar="NS", help="Only this namespace, such as users.alice, and those below it."
)
limit_option = click.option("--limit", type=int, callback=_check_limit, metavar="N", help="At most this many rows.")
allow_host_option = click.option(
    "--allow-host",
    "allow_hosts",
    multiple=True,
    metavar="HOST[:PORT]",
    help="Let your code reach this host, repeatable.",
)
