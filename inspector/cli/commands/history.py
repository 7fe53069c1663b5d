from collections.abc import Iterator, Sequence

import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import thread_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.threads import Checkpoint

_MARKS = {"added": "A", "modified": "M", "deleted": "D"}


@click.command("history")
@with_inspector()
@thread_option
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Only the latest N.")
def command(memory: Inspector, as_json: bool, thread_id: str, limit: int | None) -> None:
    """List a thread's checkpoints, and what each changed.

    Every branch is listed, parents first, with the nodes that ran and the state fields that they changed.
    A file is marked A (added), M (modified) or D (deleted).
    """
    with progress_bar("Reading the thread..."):
        history = memory.history(thread_id, messages=False)
    warn(dict.fromkeys(problem for checkpoint in history for problem in checkpoint.problems))
    first = 0 if limit is None else max(0, len(history) - limit)
    if as_json:
        print_json(history[first:])
    else:
        print_table(
            ("checkpoint", "step", "created", "nodes", "fields", "changes"),
            list(_rows(history))[first:],
            empty="No checkpoints.",
        )


def _rows(history: Sequence[Checkpoint]) -> Iterator[tuple[object, ...]]:
    previous = None
    for checkpoint in history:
        notes = [f"({kind})" for kind in dict.fromkeys(problem.kind for problem in checkpoint.problems)]
        if previous and checkpoint.parent_id and checkpoint.parent_id != previous:
            notes.append(f"(from {checkpoint.parent_id})")
        notes += (f"{_MARKS[change.change]} {change.path}" for change in checkpoint.changes)
        yield (
            checkpoint.checkpoint_id,
            checkpoint.step,
            checkpoint.created_at,
            *(", ".join(it) for it in (checkpoint.nodes, checkpoint.channels, notes)),
        )
        previous = checkpoint.checkpoint_id
