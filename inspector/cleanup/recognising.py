"""Whether a change was made in the database that is open now."""

import os
from collections.abc import Iterator
from contextlib import suppress

from inspector.cleanup.targets import Target
from inspector.cleanup.undo_file import UndoFile, undo_ids
from inspector.cleanup.undo_records import UndoHeader
from inspector.model.errors import InspectorError
from inspector.sources.sql.candidates import Key
from inspector.sources.sql.fingerprint import Fingerprint, digest, file_id, look_for

# The agent may well have deleted one or two.
_LOST_TO_DOUBT = 3


def made_in(target: Target, header: UndoHeader) -> bool:
    """At the same address, or in a SQLite file that has moved here. A copy of a file that still exists is another."""
    if header.identity == target.identity:
        return True
    if not header.landmarks or header.kind != target.kind or target.database.dialect != "sqlite":
        return False
    landmarks = Fingerprint(*header.landmarks)
    if landmarks.file == file_id(target.database.address):
        return True
    return not os.path.lexists(header.database) and look_for(landmarks, target.database, target.tables[0]).intact > 0


def seems_replaced(target: Target, header: UndoHeader) -> bool:
    """Whether the rows say that another database has taken the place of the one that was changed."""
    if not header.landmarks:
        return False
    seen = look_for(Fingerprint(*header.landmarks), target.database, target.tables[0])
    if seen.intact and len(seen.strangers) <= seen.intact:
        return False
    # Our own changes, and undoing them, take rows away and bring old ones back.
    ours = {digest(key) for _, key in changed_keys(target)} if seen.strangers or seen.lost else set()
    if len(seen.strangers - ours) > seen.intact:
        return True
    all_gone = not seen.kept - ours and len(seen.lost - ours) >= _LOST_TO_DOUBT
    return not seen.intact and (all_gone or not seen.same_file)


def changed_keys(target: Target) -> Iterator[tuple[str, Key]]:
    """Each key that an undo file of this database holds, after that change's id."""
    for change_id in undo_ids():
        with suppress(InspectorError), UndoFile.open(change_id) as undo:
            if made_in(target, undo.header):
                yield from ((change_id, key) for batch in undo.batches() for key in batch.keys)
