"""A thread to try a key on, found without listing them all."""

from inspector.sources.protocols import Checkpoints
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.thread_folder import ThreadFolder


def sample_threads(checkpoints: Checkpoints) -> list[str]:
    """At most one. None for a server, which decrypts its checkpoints itself."""
    if isinstance(checkpoints, ThreadFolder):
        return [thread.thread_id for thread in checkpoints.threads(limit=1).rows]
    if isinstance(checkpoints, SqlCheckpoints):
        layout = checkpoints.layout
        sql = f"SELECT thread_id FROM {layout.checkpoints.sql} WHERE checkpoint_ns = '' LIMIT 1"
        return [row[0] for row in layout.database.query(sql)]
    return []
