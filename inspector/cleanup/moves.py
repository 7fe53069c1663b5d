"""Undoing a move, which is two changes. The originals come back first, and a copy goes only once its original has."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from inspector.analysis.store_differences import same_value
from inspector.cleanup.recognising import made_in
from inspector.cleanup.undo_file import UndoFile, undo_ids
from inspector.cleanup.undo_records import OtherHalf, UndoHeader, read_selection
from inspector.cleanup.undoing import changed_database, undo
from inspector.model.address import StoreAddress
from inspector.model.cleanup import CopiedItems, Outcome, UndoChoice
from inspector.model.connection import Connection
from inspector.model.copying import rebased
from inspector.model.errors import CancelledError, InspectorError, SourceError
from inspector.model.language import tr
from inspector.model.store import Namespace
from inspector.settings.addresses import without_password
from inspector.sources.opened import Sources
from inspector.sources.other_store import other_store, other_stores
from inspector.sources.writable.opening import all_writable, writable_store
from inspector.sources.writable.protocols import Batch, LeftAlone, WritableStore

_ALL = UndoChoice()


def other_half(sources: Sources, change_id: str) -> OtherHalf:
    """How an undo finds these sources again. A saved connection is read afresh, and may be never writable by then."""
    connection, source = sources.connection, sources.given_by["store"]
    spelled = (connection.file or without_password(source)).encode(errors="replace").decode()
    return OtherHalf(change_id, spelled, connection.schema, connection.store_table, connection.env_file)


def changed_sources(sources: Sources, change_id: str) -> Sources:
    """These, unless the change was made in a Store that is open beside them, as the target of a copy is."""
    if others := other_stores(sources).values():
        with UndoFile.open(change_id) as file:
            for opened in (sources, *others):
                with suppress(SourceError):  # One that can't be reached must not keep the others from being asked.
                    if any(made_in(target, file.header) for target in all_writable(opened)):
                        return opened
    return sources


def undo_change(
    sources: Sources,
    change_id: str,
    renew: bool = False,
    same_database: bool = False,
    may_lock: bool = False,
    choice: UndoChoice = _ALL,
    other: Connection | None = None,
) -> Outcome:
    """`undo`, and for a move that of its other half too. `other` opens that half's Store, if its address doesn't."""
    undo_half = partial(undo, renew=renew, same_database=same_database, may_lock=may_lock)
    with UndoFile.open(change_id) as file:
        header, opened = file.header, [sources, *other_stores(sources).values()]
        sources = changed_sources(sources, change_id)
        if header.other_half:
            changed_database(sources, file)
    if not header.other_half:
        return undo_half(sources, change_id, choice=choice)
    half, moved = OtherHalf(*header.other_half), read_selection(header.selection or {})
    assert isinstance(moved, CopiedItems)
    has_other_half, open_other = (
        half.change_id in undo_ids(),
        partial(_other_store, sources, opened, half, moved, other),
    )
    if header.action == "move":
        source, back = open_other(), _rebased(choice, moved.to_namespace, moved.namespace)
        second = undo_half(source, half.change_id, choice=back) if has_other_half else Outcome()
        outcome = undo_half(sources, change_id, choice=choice, spared=_only_copies(source, sources, header, moved))
    else:
        outcome, second = undo_half(sources, change_id, choice=choice), Outcome()
        try:
            if has_other_half:
                target, there = open_other(), _rebased(choice, moved.namespace, moved.to_namespace)
                with UndoFile.open(half.change_id) as file:
                    spared = _only_copies(sources, target, file.header, moved)
                second = undo_half(target, half.change_id, choice=there, spared=spared)
        except CancelledError:
            raise
        except InspectorError as error:
            raise SourceError(tr("The originals are back, but their copies remain. {0}").format(error)) from error
    outcome.skipped += (it for it in second.skipped if it.reason != "in place")
    return outcome


def _other_store(
    sources: Sources, open_already: Sequence[Sources], half: OtherHalf, moved: CopiedItems, given: Connection | None
) -> Sources:
    if given or not moved.source:
        return other_store(sources, given)
    for opened in open_already:
        with suppress(InspectorError):
            if opened.store and other_half(opened, half.change_id) == half:
                return opened
    connection = Connection((half.source,), half.schema, store_table=half.store_table, env_file=half.env_file)
    try:
        return other_store(sources, connection)
    except CancelledError:
        raise
    except InspectorError as error:
        said = tr("Undoing a move needs both of its Stores, and the other can't be opened. {0} `undo --with` names it.")
        raise SourceError(said.format(error)) from error


def _rebased(choice: UndoChoice, old: Namespace, new: Namespace) -> UndoChoice:
    return UndoChoice(
        choice.default, frozenset((rebased(labels or (), old, new), key) for labels, key in choice.flipped)
    )


def _only_copies(
    from_sources: Sources, to_sources: Sources, header: UndoHeader, moved: CopiedItems
) -> Callable[[Batch], LeftAlone]:
    """Finds the copies whose value the source doesn't have now. Removing one would leave it in neither Store."""
    source, target = writable_store(from_sources), writable_store(to_sources)

    def spared(batch: Batch) -> LeftAlone:
        names = {key: _original(source, *target.locate(key), moved) for key in batch.keys}
        originals, copies = source.held([*names.values()]), target.held(batch.keys)
        restored = {key: value for key, value, _ in target.saved_items(header.tables, batch)}
        restored = {key: it.encode() if isinstance(it, str) else it for key, it in restored.items()}
        return {
            key: "only copy"
            for key, copy in copies.items()
            if not (names[key] in originals and same_value(originals[names[key]].value, copy.value))
            and not (isinstance(restored.get(key), bytes) and same_value(restored[key], copy.value))
        }

    return spared


def _original(source: WritableStore, namespace: Namespace, key: str, moved: CopiedItems) -> tuple[str, ...]:
    return source.key(StoreAddress(rebased(namespace, moved.to_namespace, moved.namespace), key))
