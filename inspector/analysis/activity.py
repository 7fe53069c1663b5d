"""Writes and items as lines of the log."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from inspector.analysis.diff.lines import count_changes, diff_blocks, split_lines
from inspector.analysis.memories.rows import item_row
from inspector.analysis.secrets.masking import mask_text
from inspector.analysis.writes.records.versions import record_version
from inspector.analysis.writes.thread_facts import short_digest
from inspector.formats.blobs import UnreadableError, load_json
from inspector.model.activity import ActivityEntry, Untraced
from inspector.model.address import StoreAddress
from inspector.model.language import tr
from inspector.model.secrets import mask_values
from inspector.model.store import Item
from inspector.model.text import as_text, one_line
from inspector.model.writes import UNKNOWN, Write

_LINES_SHOWN = 4
_LONGEST_LINE = 2_000
# A secret is known by what stands before it: a private key's first line, or the name of a password.
_CONTEXT_LINES = 80
_TEXT_ARGUMENTS = ("content", "new_string")


def write_entry(write: Write) -> ActivityEntry:
    text, added, removed = _change(write)
    place = None if write.backend == "other" else write.backend
    return ActivityEntry(
        write.at, place, write.address, write.namespace, text, write, change=write.change, added=added, removed=removed
    )


def lightened(entry: ActivityEntry) -> ActivityEntry:
    """Without its write's texts, so that a log of any length can be kept. They are read again when it is opened."""
    if entry.write is None:
        return entry
    return replace(entry, write=replace(entry.write, before=UNKNOWN, after=UNKNOWN, arguments={}, result=None))


def item_entry(item: Item, untraced: Untraced) -> ActivityEntry:
    address = StoreAddress(item.namespace, item.key)
    text = item_row(item, reveal=False).preview
    return ActivityEntry(item.updated_at, "store", address, item.namespace, text, untraced=untraced)


def left_texts(writes: Sequence[Write]) -> Iterator[tuple[StoreAddress, str]]:
    """Each item that these writes changed, with the digest of the text that they left."""
    for write in writes:
        if isinstance(write.address, StoreAddress) and write.outcome == "ok" and write.after.data is not None:
            yield write.address, short_digest(write.after.data)


def present_text(item: Item) -> tuple[StoreAddress, str]:
    """As `left_texts` has it, if a write left the item as it is."""
    return StoreAddress(item.namespace, item.key), short_digest(record_version(item).data or b"")


def _change(write: Write) -> tuple[str, int | None, int | None]:
    """What it added or else removed, and how many lines of each."""
    before, after = write.before, write.after
    if write.outcome != "ok" or (after.data is None and before.data is None):
        return _asked_for(write), None, None
    old, new = (as_text(version.data or b"") for version in (before, after))
    if old is None or new is None:
        return tr("(not text)"), None, None
    if after == UNKNOWN:
        return _asked_for(write), None, None
    olds, news = split_lines(old), split_lines(new)
    # A last line that only gained its line feed says nothing new.
    blocks = [it for it in diff_blocks(*([line.rstrip("\n") for line in side] for side in (olds, news))) if it.changed]
    added, removed = (None, None) if before == UNKNOWN else count_changes(diff_blocks(olds, news))
    if before.data is None and write.path is None and (text := record_line(write.target, new)):
        return text, added, removed
    if before == UNKNOWN and write.tool == "edit_file":
        return _asked_for(write), added, removed
    spans = [(news, it.new_start, it.new_end) for it in blocks if it.new_end > it.new_start]
    spans = spans or [(olds, it.old_start, it.old_end) for it in blocks]
    return (_masked_lines(*spans[0], write.target) if spans else ""), added, removed


def _masked_lines(lines: Sequence[str], start: int, end: int, path: str) -> str:
    first = max(start - _CONTEXT_LINES, 0)
    around = "\n".join(line[:_LONGEST_LINE].rstrip("\n") for line in lines[first : start + _LINES_SHOWN + 2])
    masked = mask_text(around, path).split("\n")[start - first : min(end, start + _LINES_SHOWN) - first]
    return one_line(" ".join(masked))


def record_line(key: str, text: str | bytes) -> str:
    """What a record says, from its JSON."""
    try:
        return item_row(Item((), key, load_json(text), b""), reveal=False).preview
    except UnreadableError:
        return ""


def _asked_for(write: Write) -> str:
    """Where the result isn't known, the call tells what was meant."""
    if write.path is None:
        arguments = mask_values(dict(write.arguments))
        return item_row(Item((), write.target, arguments, b""), reveal=False).preview if arguments else ""
    texts = (text for name in _TEXT_ARGUMENTS if isinstance(text := write.arguments.get(name), str))
    return one_line(mask_text(next(texts, "")[:_LONGEST_LINE], write.target))
