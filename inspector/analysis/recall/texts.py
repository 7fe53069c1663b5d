"""Which texts of an item a Store embeds."""

from collections.abc import Iterable
from typing import Any

from inspector.model.errors import SourceError
from inspector.model.field_paths import named_texts, texts_at
from inspector.model.language import tr
from inspector.model.recall import IndexConfig
from inspector.sources.protocols import Store, VectorIndex

WHOLE_VALUE = ("$",)


def need_index(store: Store) -> VectorIndex:
    index = store.vector_index()
    if isinstance(index, str):
        raise SourceError(index)
    return index


def configured_paths(index: VectorIndex, config: IndexConfig | None) -> tuple[str, ...] | None:
    return config.fields.get(index.fields_setting, WHOLE_VALUE) if config else None


def config_notes(index: VectorIndex, config: IndexConfig | None) -> list[str]:
    """Where this Store's library doesn't do what the config seems to say."""
    notes = []
    if config and config.fields and index.fields_setting not in config.fields:
        said = tr("This Store ignores the config's `{0}` and embeds the whole value; it reads `{1}`.")
        notes.append(said.format(*config.fields, index.fields_setting))
    if config and (oddity := index.distance_note(config.distance)):
        notes.append(oddity)
    return notes


def texts_to_embed(index: VectorIndex, value: Any, paths: Iterable[str]) -> dict[str, str]:
    """By the name of each one's vector."""
    if not isinstance(value, dict):
        return {}
    if index.joins_fields:
        joined = "\n".join(text for path in paths for text in texts_at(value, path) if text.strip())
        return {"$": joined} if joined else {}
    return {name: text for path in paths for name, text in named_texts(value, path).items()}
