"""The history of a thread file, Store item or workspace file: its versions, their blame, and its readers."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from inspector.analysis.blame.history import stored_history, thread_file_history
from inspector.analysis.context.linking import with_recalls
from inspector.analysis.secrets.masking import mask_text
from inspector.api.writes import known_routes
from inspector.cleanup.made_here import changes_that_left
from inspector.model.address import Address, StateAddress, StoreAddress
from inspector.model.blame import History
from inspector.model.writes import OwnChange
from inspector.sources.opened import Sources


def trace_entry(sources: Sources, address: Address) -> Iterator[History]:
    """Ever fuller answers, of which the last is `finished`."""
    if isinstance(address, StateAddress):
        yield from thread_file_history(sources, known_routes(sources), address)
    else:
        for history in stored_history(sources, known_routes(sources), address, _own_change(sources, address)):
            if history.finished and history.is_record and sources.checkpoints and isinstance(address, StoreAddress):
                yield replace(history, finished=False)
                yield with_recalls(sources, known_routes(sources), history, address)
            else:
                yield history


def _own_change(sources: Sources, address: Address) -> OwnChange | None:
    if not isinstance(address, StoreAddress) or sources.store is None:
        return None
    return changes_that_left(sources, {address: sources.store.get(address.namespace, address.key)}).get(address)


def entry_history(sources: Sources, address: Address) -> History:
    """The finished answer of `trace_entry`."""
    return deque(trace_entry(sources, address), maxlen=1).pop()


def masked_text(sources: Sources, text: str, path: str) -> str:
    """A version as Blame shows it. Looking for secrets in a large one would stall the window."""
    return mask_text(text, path)
