"""What is open, and whether it has changed."""

from inspector.model.language import tr
from inspector.model.opened import Opened
from inspector.sources.opened import Sources


def describe(sources: Sources) -> Opened:
    checkpoints, store = sources.checkpoints, sources.store
    index = store.vector_index() if store else tr("No Store is open")
    return Opened(
        connection=sources.connection,
        checkpoints=checkpoints.label if checkpoints else None,
        store=store.label if store else None,
        workspaces=tuple(workspace.root for workspace in sources.workspaces),
        keeps_history=bool(checkpoints and checkpoints.keeps_history),
        has_ttl=bool(store and store.has_ttl),
        warnings=tuple(sources.warnings),
        why_no_recall=index if isinstance(index, str) else None,
    )
