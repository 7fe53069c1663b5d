"""Who set each line of a thread file, a Store item or a workspace file."""

from inspector.analysis.blame.lines import blamed_lines
from inspector.analysis.secrets.masking import mask_text
from inspector.analysis.viewing.display import TEXT_BYTES
from inspector.analysis.viewing.versions import load
from inspector.api.store import get_item
from inspector.api.threads import file_in, thread_files
from inspector.api.versions import entry_history
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import BadInputError, NotFoundError, SourceError
from inspector.model.language import tr
from inspector.model.results import Results
from inspector.model.rows import BlamedLine
from inspector.model.store import Namespace
from inspector.model.text import as_text, size_text
from inspector.sources.opened import Sources


def find_entry(
    sources: Sources,
    path: str | None,
    thread_id: str | None,
    at: str | None,
    namespace: Namespace | None,
    key: str | None,
) -> Address:
    """A thread's file, a Store item or, for a path alone, a workspace's file. It exists."""
    if namespace is not None and key is not None and (path, thread_id, at) == (None, None, None):
        item = get_item(sources, namespace, key)
        return StoreAddress(item.namespace, item.key)
    if path is None or (namespace, key) != (None, None) or (at is not None and thread_id is None):
        raise BadInputError(tr("Name one entry: a thread and a path, a namespace and a key, or a workspace's path."))
    if thread_id is not None:
        return StateAddress(thread_id, file_in(thread_files(sources, thread_id, at), path).path, at)
    path = "/" + path.lstrip("/")
    roots = [workspace.root for workspace in sources.workspaces if workspace.entry(path)]
    if not roots:
        raise NotFoundError(
            tr("No open workspace has {0}; for a thread's file or a Store item, name its thread or namespace.").format(
                path
            )
        )
    if len(roots) > 1:
        raise BadInputError(tr("Several workspaces have {0}; open one of them at a time.").format(path))
    return DiskAddress(roots[0], path)


def blame(sources: Sources, address: Address, *, reveal: bool = False) -> Results[BlamedLine]:
    """Unless `reveal`, secrets are masked."""
    loaded = load(sources, address, TEXT_BYTES + 1)
    if loaded.data is None:
        raise SourceError(tr("{0} can't be read. {1}").format(address.label, loaded.about.problem))
    if len(loaded.data) > TEXT_BYTES:
        raise BadInputError(tr("Blame shows texts of up to {0}.").format(size_text(TEXT_BYTES)))
    if (text := as_text(loaded.readable)) is None:
        raise BadInputError(tr("{0} is not text; `writes` lists who wrote it.").format(address.label))
    history = entry_history(sources, address)
    shown = text if reveal else mask_text(loaded.masked_value(text), address.path)
    warnings = []
    if sources.checkpoints is None:
        warnings.append(tr("No checkpointer is open, so no line can be traced to a call."))
    if history.possible:
        warnings.append(tr("Writes that may have landed here, but can't be placed: {0}.").format(len(history.possible)))
    calls_seen = sources.checkpoints is not None
    return Results(blamed_lines(history, loaded.readable, shown, calls_seen=calls_seen), warnings)
