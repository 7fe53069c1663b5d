"""The one way to the adapters' code that writes: each source names its own, in `writable`."""

from contextlib import AbstractContextManager, closing
from pkgutil import resolve_name

from inspector.model.cleanup import Action, Noun
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints, Store
from inspector.sources.writable.protocols import Tables, Writable, WritableCheckpoints, WritableStore, Writer


def writable_store(sources: Sources, action: Action | None = None) -> WritableStore:
    """Raises the reason if the Store can't be changed, or not by this action."""
    target = _writable(sources, sources.need_store(), action)
    assert isinstance(target, WritableStore)
    return target


def writable_checkpoints(sources: Sources, action: Action | None = None) -> WritableCheckpoints:
    target = _writable(sources, sources.need_checkpoints(), action)
    assert isinstance(target, WritableCheckpoints)
    return target


def all_writable(sources: Sources) -> list[Writable]:
    return [_writable(sources, it, None) for it in (sources.store, sources.checkpoints) if it and it.writable]


def write_refusal(sources: Sources) -> str | None:
    """Why this connection may preview changes, but not apply them."""
    if sources.connection.never_writable:
        return tr(
            "This connection is marked as never writable; change that in its settings if you mean to write to it."
        )
    return None


def open_writer(
    sources: Sources, target: Writable, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None
) -> AbstractContextManager[Writer]:
    """Only for a change that the user has confirmed. See `Writable.open`."""
    if reason := write_refusal(sources):
        raise SourceError(reason)
    return closing(target.open(noun, saved, wipe=wipe))


def _writable(sources: Sources, source: Store | Checkpoints, action: Action | None) -> Writable:
    if source.writable is None:
        raise SourceError(source.why_read_only())
    target: Writable = resolve_name(source.writable)(source, sources.cancellation)
    if reason := action and target.why_not(action):
        raise SourceError(reason)
    return target
