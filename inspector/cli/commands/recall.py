from collections.abc import Iterable

import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.embedder_options import asking_if_unprotected, embedder_options, need_embedder
from inspector.cli.options import namespace_option
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.errors import BadInputError
from inspector.model.recall import Embedder, NearDuplicates, Recall, Recalled
from inspector.model.store import dotted
from inspector.model.vectors import DEFAULT_LIMIT, NEARLY_THE_SAME

_LONGEST_TEXT = 60


@click.command("recall")
@with_inspector()
@namespace_option
@click.option("--query", metavar="TEXT", help="The question, as the agent would give it to store.search.")
@click.option("--limit", type=int, default=DEFAULT_LIMIT, show_default=True, metavar="N", help="The search's limit.")
@click.option("--where", default="", metavar="FILTER", help="Only items that pass this, such as category=billing.")
@click.option("--explain", is_flag=True, help="With --json, also list what is missed, as the table does.")
@click.option("--like", metavar="KEY", help="In place of a question: the namespace's items that are like this one.")
@click.option(
    "--duplicates",
    type=float,
    is_flag=False,
    flag_value=NEARLY_THE_SAME,
    metavar="[LIKENESS]",
    help=f"In place of a question: items of one namespace that are this alike ({NEARLY_THE_SAME}).",
)
@embedder_options
def command(
    memory: Inspector,
    as_json: bool,
    namespace: str,
    query: str | None,
    limit: int,
    where: str,
    explain: bool,
    like: str | None,
    duplicates: float | None,
    embedder: Embedder | None,
) -> None:
    """Search the Store by meaning, as the agent would.

    It lists what store.search returns for --query, and then what that misses and why. Your embedder runs in the
    sandbox. --like and --duplicates use the stored vectors, and need no embedder.
    """

    def search(embedder: Embedder) -> Recall:
        with progress_bar("Searching..."):
            return memory.recall(
                query or "", embedder, namespace, limit=limit, where=where, explain=explain or not as_json
            )

    if [query, like, duplicates].count(None) != 2:
        raise BadInputError("Give one of --query, --like and --duplicates.")
    found: Recall | NearDuplicates
    if query is not None:
        found = asking_if_unprotected(search, need_embedder(embedder))
    else:
        with progress_bar("Comparing vectors..."):
            if duplicates is None:
                found = memory.more_like(namespace, like or "", limit=limit, where=where)
            else:
                found = memory.near_duplicates(namespace, likeness=duplicates, where=where)
    warn(found.notes)
    if as_json:
        print_json(found)
    elif isinstance(found, NearDuplicates):
        rows = ((number, *_cells(it)) for number, group in enumerate(found.groups, 1) for it in group)
        print_table(("group", "likeness", "namespace", "key", "text", ""), rows, "No near-duplicates.")
    else:
        _print_ranked(found)


def _print_ranked(found: Recall) -> None:
    def table(rows: Iterable[Recalled], empty: str) -> None:
        print_table(("score", "namespace", "key", "text", ""), map(_cells, rows), empty)

    table(found.hits, "Nothing is returned: no item that was searched has a vector.")
    if found.missed:
        click.echo("\nNot returned:")
        table(found.missed, "")
    if found.without_vector:
        say(f"Note: {found.without_vector:,} of the searched items can never be returned; `embed` gives them vectors.")


def _cells(it: Recalled) -> tuple[str, ...]:
    from inspector.analysis.memories.rows import item_row

    text, score = item_row(it.item, reveal=False).preview, "" if it.score is None else f"{it.score:.4f}"
    shown = text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
    return score, dotted(it.namespace), it.key, shown, it.remark
