"""Patches in git's format, which reproduce the exact bytes."""

import base64
import hashlib
import re
import string
import zlib
from collections.abc import Iterator, Sequence

from inspector.analysis.diff.lines import count_changes, diff_blocks, split_lines
from inspector.analysis.secrets.masking import mask_pair
from inspector.model.diff import Block, LineCounts
from inspector.model.text import as_text, printable

_CONTEXT = 3
_NO_FILE = "/dev/null"
_LENGTHS = string.ascii_uppercase + string.ascii_lowercase
_NEEDS_QUOTES = re.compile(r'[\s"\\]')


def is_binary(data: bytes | None) -> bool:
    return data is not None and (b"\0" in data or as_text(data) is None)


def applies_safely(path: str) -> bool:
    """Whether git would write to this path: it refuses one that could leave the folder or reach its own files."""
    parts = path.removeprefix("/").lower().split("/")
    return "\0" not in path and not {"", ".", "..", ".git"}.intersection(parts)


def git_patch(
    path: str,
    before: bytes | None,
    after: bytes | None,
    *,
    old_path: str | None = None,
    for_reading: bool = False,
    masked: bool = False,
) -> tuple[str, LineCounts | None]:
    """None stands for a file that doesn't exist. A patch `for_reading` leaves out binary data."""
    source, target = (old_path or path).removeprefix("/"), path.removeprefix("/")
    old_name, new_name = _quoted(f"a/{source}"), _quoted(f"b/{target}")
    head = f"diff --git {old_name} {new_name}\n"
    if source != target:
        head += f"rename from {_quoted(source)}\nrename to {_quoted(target)}\n"
        if before == after:
            return head, None if is_binary(after) else LineCounts(0, 0)
    if before is None:
        head, old_name = head + "new file mode 100644\n", _NO_FILE
    if after is None:
        head, new_name = head + "deleted file mode 100644\n", _NO_FILE
    if is_binary(before) or is_binary(after):
        if for_reading:
            return f"{head}Binary files {old_name} and {new_name} differ\n", None
        index = f"index {_blob_id(before)}..{_blob_id(after)}\n"
        return f"{head}{index}GIT binary patch\n{_literal(after)}{_literal(before)}", None
    old, new = (before or b"").decode(), (after or b"").decode()
    blocks = diff_blocks(split_lines(old), split_lines(new))
    if masked:
        old, new = mask_pair(old, new, old_path or path, path)
    hunks = "".join(_hunks(blocks, split_lines(old), split_lines(new)))
    return head + (f"--- {old_name}\n+++ {new_name}\n{hunks}" if hunks else ""), count_changes(blocks)


def _hunks(blocks: Sequence[Block], old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    groups: list[list[Block]] = []
    for block in (block for block in blocks if block.changed):
        if groups and block.old_start - groups[-1][-1].old_end <= 2 * _CONTEXT:
            groups[-1].append(block)
        else:
            groups.append([block])
    for group in groups:
        first, last = group[0], group[-1]
        lead, trail = min(_CONTEXT, first.old_start), min(_CONTEXT, len(old) - last.old_end)
        old_range = _range(first.old_start - lead, last.old_end + trail)
        yield f"@@ -{old_range} +{_range(first.new_start - lead, last.new_end + trail)} @@\n"
        at = first.old_start - lead
        for block in group:
            yield from _signed(" ", old[at : block.old_start])
            yield from _signed("-", old[block.old_start : block.old_end])
            yield from _signed("+", new[block.new_start : block.new_end])
            at = block.old_end
        yield from _signed(" ", old[at : at + trail])


def _range(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"


def _signed(sign: str, lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        yield sign + line if line.endswith("\n") else f"{sign}{line}\n\\ No newline at end of file\n"


def _quoted(name: str) -> str:
    if printable(name) == name and not _NEEDS_QUOTES.search(name):
        return name

    def spelled(character: str) -> str:
        if character in '"\\':
            return "\\" + character
        if character.isprintable():
            return character
        return "".join(f"\\{byte:03o}" for byte in character.encode("utf-8", "surrogatepass"))

    return '"' + "".join(map(spelled, name)) + '"'


def _blob_id(data: bytes | None) -> str:
    if data is None:
        return "0" * 40
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def _literal(data: bytes | None) -> str:
    packed = zlib.compress(data or b"")
    rows = (packed[at : at + len(_LENGTHS)] for at in range(0, len(packed), len(_LENGTHS)))
    body = "".join(f"{_LENGTHS[len(row) - 1]}{base64.b85encode(row, pad=True).decode()}\n" for row in rows)
    return f"literal {len(data or b'')}\n{body}\n"
