"""An item in one line: the text that says what it is, and the fields that are worth a column."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from inspector.analysis.secrets.masking import mask_text
from inspector.model.address import StoreAddress
from inspector.model.item_filter import FieldPath
from inspector.model.item_table import ItemRow
from inspector.model.language import tr
from inspector.model.secrets import is_env_file, mask_values
from inspector.model.store import Item
from inspector.model.text import one_line

_TEXT_NAMES = ("text", "content", "memory", "fact", "summary", "note", "data", "description", "title")
_MOST_FIELDS = 40
_DEEPEST_FIELD = 4
_LONGEST_CELL = 80
_SHORT_CELL = 24
_MASKED_CHARACTERS = 4_000
_MOST_SUGGESTED = 3


def item_row(item: Item, *, reveal: bool) -> ItemRow:
    fields: dict[FieldPath, str] = {}
    preview = _file_text(item, reveal)
    if preview is None:
        preview, fields = _record_text(item, reveal)
    return ItemRow(
        StoreAddress(item.namespace, item.key),
        preview,
        item.file is not None,
        fields,
        item.stored_size,
        item.updated_at,
        item.expires_at,
        item.expired,
        item.embedded,
        item.problem,
    )


def ranked_fields(rows: Sequence[ItemRow]) -> tuple[tuple[FieldPath, ...], int]:
    """All fields, and how many of the first are suggested: short ones that many records have, and that differ."""
    values: defaultdict[FieldPath, list[str]] = defaultdict(list)
    for row in rows:
        for path, text in row.fields.items():
            values[path].append(text)
    records = sum(not row.is_file for row in rows)

    def rank(path: FieldPath) -> tuple[bool, bool, int]:
        texts = values[path]
        telling = len(texts) * 3 >= records and sum(map(len, texts)) <= _SHORT_CELL * len(texts)
        return not telling, len({*texts}) == 1 < records, -len(texts)

    ranked = sorted(values, key=rank)
    return tuple(ranked[:_MOST_FIELDS]), sum(not any(rank(path)[:2]) for path in ranked[:_MOST_SUGGESTED])


def _file_text(item: Item, reveal: bool) -> str | None:
    if item.problem or not item.file:
        return item.problem
    start = item.data[:_MASKED_CHARACTERS]
    text = start.decode(errors="replace")
    if "\0" in text or "\ufffd" in text[:-1]:
        return tr("(not text)")
    return one_line(text if reveal else mask_text(text, item.key))


def _record_text(item: Item, reveal: bool) -> tuple[str, dict[FieldPath, str]]:
    def shown(value: Any, limit: int) -> str:
        text = (value if type(value) is str else json.dumps(value, ensure_ascii=False))[:_MASKED_CHARACTERS]
        is_safe = reveal or (len(text) < 12 and not is_env_file(item.key))
        return one_line(text if is_safe else mask_text(text, item.key), limit)

    leaves = dict(islice(_leaves(item.value if reveal else mask_values(item.value), ()), _MOST_FIELDS))
    texts = {path: value for path, value in leaves.items() if type(value) is str and value}
    named = (path for name in _TEXT_NAMES for path in texts if path[-1:] == (name,))
    sentences = (path for path in sorted(texts, key=lambda it: -len(texts[it])) if texts[path].count(" ", 0, 200) > 2)
    main = next(named, None) or next(sentences, None)
    fields = {path: shown(value, _LONGEST_CELL) for path, value in leaves.items() if path and path != main}
    if main or not fields:
        return shown(leaves.get(main or (), {}), 200), fields
    return one_line(" · ".join(f"{path[-1]}: {text}" for path, text in fields.items())), fields


def _leaves(value: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any]]:
    if type(value) is dict and value and len(path) < _DEEPEST_FIELD:
        for name, entry in value.items():
            yield from _leaves(entry, (*path, name))
    else:
        yield path, value
