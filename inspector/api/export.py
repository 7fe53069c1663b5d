"""Exporting a namespace, or a thread's files."""

import os
from collections.abc import Iterator
from pathlib import Path

from inspector.cleanup.exporting import export
from inspector.model.export import Exported
from inspector.model.store import Namespace
from inspector.model.subjects import Moment
from inspector.sources.opened import Sources


def export_to(sources: Sources, what: Namespace | Moment, to: str, as_lines: bool) -> Iterator[Exported]:
    """The last value is the result."""
    yield from export(sources, what, Path(os.path.expanduser(to)), as_lines=as_lines)
