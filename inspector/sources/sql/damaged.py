"""Use `Checkpoints.undecodable_bytes`."""

from inspector.sources.protocols import Checkpoints


def undecodable_bytes(checkpoints: Checkpoints, thread_id: str, checkpoint_id: str) -> bytes | None:
    return checkpoints.undecodable_bytes(thread_id, checkpoint_id)
