"""Options that several commands share."""

import click

thread_option = click.option("--thread", "thread_id", required=True, metavar="T", help="The thread's id.")
at_option = click.option("--at", metavar="ID", help="A checkpoint. Without it: what the agent would see now.")
namespace_option = click.option("--namespace", default="", metavar="NS", help="Only this namespace and those below it.")
limit_option = click.option("--limit", type=click.IntRange(0, 2**62), metavar="N", help="At most this many.")
