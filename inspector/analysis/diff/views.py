"""Two versions, made ready to draw side by side."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from inspector.analysis.diff.lines import count_changes, diff_blocks, split_lines
from inspector.analysis.diff.structure import canonical, field_changes, parse_structure
from inspector.analysis.diff.words import Span, aligned, changed_words
from inspector.analysis.secrets.masking import mask_pair, mask_text
from inspector.analysis.viewing.display import TEXT_BYTES, TEXT_LINES, decoded, only_crlf, readable_part, shown, text_of
from inspector.analysis.viewing.versions import LoadedVersion
from inspector.model.content import Ink, Text
from inspector.model.diff import Block, Diff
from inspector.model.language import tr
from inspector.model.text import one_line, size_text

MOST_CHANGES = 2_000

_ALIGNED_CHANGES = 200
_LONG_LINE = 160
_NAMED_FIELDS = 6
_MARKED_LINES, _QUICKLY_MARKED_LINES = 5_000, 60
_WITH_MARK = bytes(ink | Ink.CHANGED for ink in range(256))


def diff_view(
    before: LoadedVersion,
    after: LoadedVersion,
    *,
    reveal: bool = False,
    thorough: bool = False,
    by_structure: bool | None = None,
) -> Diff:
    """Unless told, JSON is compared by structure where its own lines are no way to read it."""
    sides = before, after
    values = [parse_structure(it.data) if it.data and it.is_whole else None for it in sides]
    is_json = [value is not None for value, side in zip(values, sides, strict=True) if side.data is not None]
    if not is_json or not all(is_json):
        return _line_diff(before, after, reveal, thorough)
    if by_structure is None:
        by_structure = any(_is_hard_to_read(side) for side in sides) and before.data != after.data
    if by_structure:
        # What the parser could nest may still be too deep to walk.
        with suppress(RecursionError):
            diff = _line_diff(_laid_out(before, values[0]), _laid_out(after, values[1]), reveal, thorough)
            notice = _structure_notice(*values) if None not in values else ""
            notices = (notice,) if notice else diff.notices
            return replace(diff, before=before.about, after=after.about, notices=notices, by_structure=True)
    return replace(_line_diff(before, after, reveal, thorough), by_structure=False)


def _is_hard_to_read(side: LoadedVersion) -> bool:
    lines = (side.data or b"").strip().splitlines()
    return side.is_value or len(lines) == 1 or any(len(line) > _LONG_LINE for line in lines)


def _laid_out(side: LoadedVersion, value: object) -> LoadedVersion:
    if value is None:
        return side
    data = canonical(value).encode(errors="backslashreplace")
    return replace(side, about=replace(side.about, size=len(data)), data=data, is_value=True)


def _structure_notice(before: object, after: object) -> str:
    names = [one_line(it.name, 40) for it in islice(field_changes(before, after), _NAMED_FIELDS + 1)]
    if not names:
        return tr("Compared by structure: both hold the same, apart from spacing and the order of keys.")
    listed = ", ".join(names[:_NAMED_FIELDS]) + ("…" if names[_NAMED_FIELDS:] else "")
    return tr("Compared by structure, with keys sorted. Changed: {0}").format(mask_text(listed, ""))


def _line_diff(before: LoadedVersion, after: LoadedVersion, reveal: bool, thorough: bool) -> Diff:
    """A version that is unknown or unreadable is never treated as empty: the other is shown with nothing marked."""
    if refusal := _refusal(before, after):
        return Diff(before.about, after.about, Text(), Text(), refusal=refusal)
    (old, old_is_utf8), (new, new_is_utf8) = decoded(before.readable), decoded(after.readable)
    notices = [] if old_is_utf8 and new_is_utf8 else [tr("Bytes that aren't UTF-8 are spelled out.")]
    old_lines, new_lines = split_lines(old), split_lines(new)
    if before.is_known and after.is_known:
        blocks = diff_blocks(old_lines, new_lines)
        counts = count_changes(blocks)
        notices += _remarks(before, after, old, new)
    else:
        blocks, counts = [Block(False, 0, len(old_lines), 0, len(new_lines))], None
    if len(blocks) > 2 * MOST_CHANGES + 1:
        refusal = tr("There are over {0:,} separate changes; save both versions to compare them elsewhere.").format(
            MOST_CHANGES
        )
        return Diff(before.about, after.about, Text(), Text(), counts=counts, refusal=refusal)

    masked = mask_pair(before.masked_value(old), after.masked_value(new), before.about.path, after.about.path)
    has_secrets, hide_cr = masked != (old, new), only_crlf(old) and only_crlf(new)
    if has_secrets and not reveal:
        old, new = masked
    old, new = shown(old, hide_cr=hide_cr), shown(new, hide_cr=hide_cr)
    old_text = text_of(old, before.language, thorough=thorough)
    new_text = text_of(new, after.language, thorough=thorough)

    old_lines, new_lines = old.split("\n"), new.split("\n")
    blocks = list(_aligned(blocks, old_lines, new_lines))
    most = _MARKED_LINES if thorough else _QUICKLY_MARKED_LINES
    pairs = list(islice(_facing_lines(blocks), most))
    words = [changed_words(old_lines[old_line], new_lines[new_line]) for old_line, new_line in pairs]
    old_text = _marked(old_text, [(pair[0], spans[0]) for pair, spans in zip(pairs, words, strict=True)])
    new_text = _marked(new_text, [(pair[1], spans[1]) for pair, spans in zip(pairs, words, strict=True)])
    new_text = replace(new_text, rough=new_text.rough or (len(pairs) == most and not thorough))
    cut = any(text.lines and len(text) > text.lines[-1] for text in (old_text, new_text))
    in_pieces = tuple(_in_pieces(block, old_text, new_text) if cut else block for block in blocks)
    return Diff(before.about, after.about, old_text, new_text, in_pieces, counts, None, tuple(notices), has_secrets)


def _refusal(before: LoadedVersion, after: LoadedVersion) -> str | None:
    sides = (before, after)
    if any(not side.is_whole or len(readable_part(side.readable)) < len(side.readable) for side in sides):
        said = tr("Versions of over {0} or {1:,} lines are not compared here; save them to compare them elsewhere.")
        return said.format(size_text(TEXT_BYTES), TEXT_LINES)
    if not any(side.about.kind in ("binary", "image") for side in sides):
        return None
    if before.data == after.data:
        return tr("These binary versions are identical.")
    kinds = {"absent": tr("absent"), "unreadable": tr("unreadable")}
    old, new = (
        kinds.get(side.about.kind, tr("unknown")) if side.data is None else size_text(len(side.data)) for side in sides
    )
    return tr("Binary contents have no lines to compare. Before: {0}. After: {1}.").format(old, new)


def _remarks(before: LoadedVersion, after: LoadedVersion, old: str, new: str) -> Iterator[str]:
    if before.data is not None and before.data == after.data:
        yield tr("The two versions are identical.")
    elif old and new and old.endswith("\n") != new.endswith("\n"):
        yield (
            tr("The newline at the end was added.") if new.endswith("\n") else tr("The newline at the end was removed.")
        )


def _aligned(blocks: Sequence[Block], old: Sequence[str], new: Sequence[str]) -> Iterator[Block]:
    for number, block in enumerate(blocks):
        yield from aligned(block, old, new) if block.changed and number < _ALIGNED_CHANGES else (block,)


def _facing_lines(blocks: Sequence[Block]) -> Iterator[tuple[int, int]]:
    for changed, old_start, old_end, new_start, new_end in blocks:
        if changed:
            yield from zip(range(old_start, old_end), range(new_start, new_end), strict=False)


def _marked(text: Text, words: Sequence[tuple[int, Sequence[Span]]]) -> Text:
    inks = bytearray(text.inks)
    for line, spans in words:
        at = text.starts[text.first_piece(line + 1)]
        for start, end in spans:
            inks[at + start : at + end] = inks[at + start : at + end].translate(_WITH_MARK)
    return replace(text, inks=bytes(inks))


def _in_pieces(block: Block, old: Text, new: Text) -> Block:
    return Block(
        block.changed,
        old.first_piece(block.old_start + 1),
        old.first_piece(block.old_end + 1),
        new.first_piece(block.new_start + 1),
        new.first_piece(block.new_end + 1),
    )
