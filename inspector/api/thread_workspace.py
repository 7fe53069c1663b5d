"""The folder that a thread ran in, as a workspace to offer."""

from inspector.model.connection import Connection
from inspector.sources.opened import Sources
from inspector.sources.projects.deepagents_code import FOLDER_FIELD, folder_connection


def offered_workspace(sources: Sources, thread_id: str) -> Connection | None:
    """What to add for the latest of the thread's folders that isn't open. No stored path is looked at on disk."""
    checkpoints = sources.need_checkpoints()
    opening = checkpoints.thread_starts([thread_id]).get(thread_id)
    if opening is None or FOLDER_FIELD not in opening.metadata:
        return None
    # A thread can be resumed in another folder.
    offers = (folder_connection(checkpoint.metadata) for checkpoint in reversed(checkpoints.log(thread_id).checkpoints))
    opened = {*sources.local_paths, *(workspace.root for workspace in sources.workspaces)}
    return next((offer for offer in offers if offer and offer.sources[0].removeprefix("disk:") not in opened), None)
