from collections.abc import Iterator, Sequence
from typing import Any

import click

from inspector.api.threads import thread_history
from inspector.cli.connecting import with_sources
from inspector.cli.options import thread_option
from inspector.cli.output import print_json, warn
from inspector.cli.terminal import print_table
from inspector.model.threads import Checkpoint
from inspector.sources.opened import Sources

_MARKS = {"added": "A", "modified": "M", "deleted": "D"}


@click.command("history")
@with_sources()
@thread_option
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="Only the latest N.")
def command(sources: Sources, as_json: bool, thread_id: str, limit: int | None) -> None:
    """List a thread's checkpoints, and what each changed.

    Every branch is listed, parents first. A file is marked A (added), M (modified) or D (deleted).
    """
    history = thread_history(sources, thread_id, files_only=True)
    warn(dict.fromkeys(problem for checkpoint in history for problem in checkpoint.problems))
    first = 0 if limit is None else max(0, len(history) - limit)
    if as_json:
        print_json([_document(checkpoint) for checkpoint in history[first:]])
    else:
        print_table(("checkpoint", "step", "created", "changes"), list(_rows(history))[first:], empty="No checkpoints.")


def _document(checkpoint: Checkpoint) -> dict[str, Any]:
    return {
        "checkpoint_id": checkpoint.checkpoint_id,
        "parent_id": checkpoint.parent_id,
        "step": checkpoint.step,
        "created_at": checkpoint.created_at,
        "changes": [
            {"path": change.path, "change": change.change, "sha256": change.file and change.file.sha256}
            for change in checkpoint.changes
        ],
        "problems": [problem.message for problem in checkpoint.problems],
    }


def _rows(history: Sequence[Checkpoint]) -> Iterator[tuple[object, ...]]:
    previous = None
    for checkpoint in history:
        notes = [f"({kind})" for kind in dict.fromkeys(problem.kind for problem in checkpoint.problems)]
        if previous and checkpoint.parent_id and checkpoint.parent_id != previous:
            notes.append(f"(from {checkpoint.parent_id})")
        notes += (f"{_MARKS[change.change]} {change.path}" for change in checkpoint.changes)
        yield checkpoint.checkpoint_id, checkpoint.step, checkpoint.created_at, ", ".join(notes)
        previous = checkpoint.checkpoint_id
