"""Exporting a namespace, or a thread's files."""

import os
from pathlib import Path

from inspector.api.arguments import Labels, as_namespace
from inspector.cleanup.exporting import export
from inspector.model.errors import BadInputError
from inspector.model.export import Exportable, Exported
from inspector.model.subjects import Moment
from inspector.sources.opened import Sources


def export_to(sources: Sources, what: Exportable, to: str, as_lines: bool) -> Exported:
    return export(sources, what, Path(os.path.expanduser(to)), as_lines=as_lines)


def export_either(
    sources: Sources, to: str, namespace: Labels | None, thread_id: str | None, at: str | None
) -> Exported:
    """A name that ends in `.jsonl` gets JSON Lines, and any other is a folder."""
    if (namespace is None) == (thread_id is None) or (at and thread_id is None):
        raise BadInputError("Choose what to export: either a namespace, or a thread and optionally its checkpoint.")
    what = as_namespace(namespace or ()) if thread_id is None else Moment(thread_id, at)
    return export_to(sources, what, to, to.lower().endswith(".jsonl"))
