"""The two versions around the latest change to a thread's file."""

from dataclasses import replace

from inspector.model.address import StateAddress
from inspector.model.files import Snapshot
from inspector.model.language import tr
from inspector.model.subjects import Comparison, Given
from inspector.model.writes import ABSENT, UNKNOWN
from inspector.sources.protocols import Checkpoints


def find_last_change(checkpoints: Checkpoints, address: StateAddress, snapshot: Snapshot) -> Comparison:
    """`snapshot` holds the thread's files at the address's checkpoint."""
    path = address.path
    saved_at = snapshot.node_checkpoint_id or snapshot.checkpoint_id
    if any(change.path == path for change in snapshot.pending):
        return Comparison(replace(address, checkpoint_id=saved_at), address)
    log = checkpoints.log(address.thread_id)
    for checkpoint in reversed(log.ancestry(saved_at)):
        if any(change.path == path for change in checkpoint.changes):
            after = replace(address, checkpoint_id=checkpoint.checkpoint_id)
            if checkpoint.parent_id in log.by_id:
                return Comparison(replace(address, checkpoint_id=checkpoint.parent_id), after)
            if checkpoint.parent_id is None and checkpoints.keeps_history:
                return Comparison(Given(None, path, ABSENT, tr("before the thread began")), after)
            return Comparison(Given(None, path, UNKNOWN, tr("earlier checkpoints are not kept")), after)
    return Comparison(address, address)
