"""Whether a change was made in the database that is open now."""

from collections.abc import Iterator
from contextlib import suppress

from inspector.cleanup.undo_file import UndoFile, undo_ids
from inspector.cleanup.undo_records import UndoHeader
from inspector.model.errors import InspectorError
from inspector.sources.writable.protocols import Fingerprint, Key, Writable


def made_in(target: Writable, header: UndoHeader) -> bool:
    """At the same address, or in a database that has moved here."""
    if header.kind != target.kind:
        return False
    if header.identity == target.identity or not header.landmarks:
        return header.identity == target.identity
    return target.was_moved_from(header.database, Fingerprint(*header.landmarks))


def seems_replaced(target: Writable, header: UndoHeader) -> bool:
    """Whether the rows say that another database has taken the place of the one that was changed."""
    if not header.landmarks:
        return False
    return target.seems_replaced(Fingerprint(*header.landmarks), (key for _, key in changed_keys(target)))


def changed_keys(target: Writable) -> Iterator[tuple[str, Key]]:
    """Each key that an undo file of this database holds, after that change's id."""
    for change_id in undo_ids():
        with suppress(InspectorError), UndoFile.open(change_id) as undo:
            if made_in(target, undo.header):
                yield from ((change_id, key) for batch in undo.batches() for key in batch.keys)
