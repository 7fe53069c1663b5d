import click

from inspector.api.storage import usage
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json, warn
from inspector.cli.terminal import print_table, waiting
from inspector.model.address import PLACES
from inspector.model.errors import BadInputError
from inspector.model.storage import Area, Share, Usage
from inspector.model.store import parse_namespace
from inspector.model.text import size_text
from inspector.sources.opened import Sources


@click.command("storage")
@with_sources()
@click.option("--thread", metavar="T", help="Only this thread.")
@click.option("--namespace", metavar="NS", help="Only this namespace and those below it.")
def command(sources: Sources, as_json: bool, thread: str | None, namespace: str | None) -> None:
    """Show what takes the space.

    Each place's bytes are listed by kind, and by part: thread, namespace or folder.
    """
    if thread is not None and namespace is not None:
        raise BadInputError("A thread and a namespace are in different places; give one of them.")
    if thread is not None:
        areas = [Area("state", (thread,))]
    elif namespace is not None:
        areas = [Area("store", parse_namespace(namespace))]
    else:
        opened = (sources.checkpoints, sources.store, sources.workspaces)
        areas = [Area(place) for place, source in zip(PLACES, opened, strict=True) if source]
    with waiting("Measuring..."):
        answers = [part for area in areas for part in usage(sources, area) if isinstance(part, Usage)]
    warn(answer.note for answer in answers if answer.note)
    rows = [
        (answer.area.place, by, _name(share), share.size)
        for answer in answers
        for by, shares in (("kind", answer.kinds), ("part", answer.parts))
        for share in shares
    ]
    if as_json:
        print_json([dict(zip(("place", "by", "name", "bytes"), row, strict=True)) for row in rows])
    else:
        print_table(("place", "by", "name", "size"), ((*row[:3], size_text(row[3])) for row in rows), empty="No data.")


def _name(share: Share) -> str:
    return share.target.names[-1] if isinstance(share.target, Area) else share.label
