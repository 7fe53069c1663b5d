import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import limit_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.cli.write_rows import landing, writer
from inspector.model.activity import ActivityEntry
from inspector.model.address import PLACES
from inspector.model.text import one_line, visible_name

_UNTRACED = {"undecided": "(not decided)", "inspector": "(this inspector)"}


@click.command("activity")
@with_inspector()
@click.option("--user", metavar="U", help="Only writes by this user's threads, or to their namespaces.")
@click.option("--namespace", default="", metavar="NS", help="Only this namespace and those below it; * is any label.")
@click.option("--in", "places", type=click.Choice(PLACES), multiple=True, help="Only this place. Repeatable.")
@click.option("--tool", metavar="NAME", help="Only writes by this tool or node.")
@click.option("--since", metavar="TIME", help="From this age, such as 1d, or this date, such as 2026-03-01.")
@click.option("--until", metavar="TIME", help="Up to this age or date.")
@click.option("--learned", is_flag=True, help="Only what outlives its thread: successful writes to Store and Disk.")
@click.option("--text", default="", metavar="TEXT", help="Only rows whose text, path or key holds this.")
@limit_option
def command(
    memory: Inspector,
    as_json: bool,
    user: str | None,
    namespace: str,
    places: tuple[str, ...],
    tool: str | None,
    since: str | None,
    until: str | None,
    learned: bool,
    text: str,
    limit: int | None,
) -> None:
    """Show the log of all memory, newest first.

    It has every thread's writes, and the last update of each Store item that no write explains.
    `--learned --since 1d` is what your agents learned in the last day.
    """
    with progress_bar("Reading the threads' writes..."):
        entries = memory.activity(
            user=user,
            namespace=namespace,
            places=places,
            tool=tool,
            since=since,
            until=until,
            learned=learned,
            text=text,
            limit=limit,
        )
    if as_json:
        print_json(entries)
    else:
        print_table(("time", "user", "by", "text", "where", "thread"), map(_row, entries), "No activity.")
    warn(entries.warnings)


def _row(entry: ActivityEntry) -> tuple[object, ...]:
    start, text = (entry.at, entry.user or entry.owner), one_line(entry.text, 60)
    if (write := entry.write) is None:
        by = _UNTRACED.get(entry.untraced or "", "(no recorded run)")
        return *start, by, text, entry.address and f"store:{entry.address.label}", None
    where = landing(write) or "?"
    if where in ("state", "disk", "other", "?"):
        where += f" {visible_name(write.target)}"
    notes = [write.outcome] * (write.outcome != "ok") + ["lost"] * bool(write.lost)
    notes += ["inferred"] * (write.evidence == "routed")
    return *start, ", ".join([writer(write), *notes]), text, where, write.thread_id
