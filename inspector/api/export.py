"""Exporting a namespace, a thread's files or a user's data."""

import os
from pathlib import Path

from inspector.api.arguments import Labels, as_namespace
from inspector.cleanup.exporting import export, export_user
from inspector.model.cleanup import OfUser
from inspector.model.errors import BadInputError, NotFoundError
from inspector.model.export import Exportable, Exported
from inspector.model.language import tr
from inspector.model.subjects import Moment
from inspector.model.text import visible_name
from inspector.sources.opened import Sources


def export_to(sources: Sources, what: Exportable, to: str, as_lines: bool) -> Exported:
    path = Path(os.path.expanduser(to))
    if not isinstance(what, OfUser):
        return export(sources, what, path, as_lines=as_lines)
    from inspector.api.cleanup.erasing import belongings

    if as_lines:
        raise BadInputError("A user's data takes a folder, which gets their items as JSON Lines too; leave .jsonl out.")
    theirs = belongings(sources, what.user)
    if not (theirs.namespaces or theirs.threads):
        said = tr("No thread or namespace is known to be {0}'s. Ids match exactly, and by case.")
        raise NotFoundError(said.format(visible_name(what.user)))
    return export_user(sources, theirs, path)


def export_either(
    sources: Sources, to: str, namespace: Labels | None, thread_id: str | None, at: str | None, user: str | None = None
) -> Exported:
    """A name that ends in `.jsonl` gets JSON Lines, and any other is a folder."""
    if sum(it is not None for it in (namespace, thread_id, user)) != 1 or (at and thread_id is None):
        raise BadInputError("Choose what to export: a namespace, a user, or a thread and optionally its checkpoint.")
    what = as_namespace(namespace or ()) if thread_id is None else Moment(thread_id, at)
    return export_to(sources, what if user is None else OfUser(user), to, to.lower().endswith(".jsonl"))
