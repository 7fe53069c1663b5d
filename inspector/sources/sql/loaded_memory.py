"""The memory files that threads have loaded into their prompts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from inspector.formats.blobs import UnreadableError, expand
from inspector.model.thread_list import Thread
from inspector.model.threads import MEMORY_CHANNEL
from inspector.sources.sql.candidates import Key, among_keys
from inspector.sources.sql.rows import Blob, CheckpointRow, Decoder, Layout

_HEADS_PER_READ = 20
_NO_CONTENT = Blob(None, None)


def loaded_memory(
    layout: Layout, decoder: Decoder, threads: Sequence[Thread]
) -> Iterator[tuple[CheckpointRow, dict[str, str]]]:
    """The head of each thread that has loaded any, with its text by path. Nothing else is decoded."""
    return _loaded_at(layout, decoder, [(thread.thread_id, "", thread.head) for thread in threads])


def loaded_by_any_agent(
    layout: Layout, decoder: Decoder, threads: Sequence[Thread]
) -> dict[str, tuple[Mapping[str, Any], dict[str, bytes]]]:
    """Each thread's metadata, and its loaded texts by path. A deep agent may be a node of a graph that loads none.

    Such an agent loads its memory afresh in each run, and the first run's is given.
    """
    found = list(loaded_memory(layout, decoder, threads))
    if others := {thread.thread_id for thread in threads}.difference(row.thread_id for row, _ in found):
        among, ids = layout.database.one_of("thread_id", list(others))
        heads = layout.database.query(
            f"SELECT CAST(thread_id AS text), checkpoint_ns, max({layout.id_sql}) FROM {layout.checkpoints.sql}"
            f" WHERE {among} AND checkpoint_ns <> '' GROUP BY thread_id, checkpoint_ns ORDER BY 3",
            ids,
        )
        for start in range(0, len(heads), _HEADS_PER_READ):
            nested = _loaded_at(layout, decoder, heads[start : start + _HEADS_PER_READ])
            found += sorted(
                ((row._replace(content=_NO_CONTENT), texts) for row, texts in nested), key=lambda it: it[0].id
            )
    return {
        row.thread_id: (row.metadata, {path: text.encode(errors="replace") for path, text in texts.items()})
        for row, texts in reversed(found)
    }


def _loaded_at(
    layout: Layout, decoder: Decoder, heads: Sequence[Key]
) -> Iterator[tuple[CheckpointRow, dict[str, str]]]:
    among, parameters = among_keys(layout.database, ("thread_id", "checkpoint_ns", layout.id_sql), heads)
    for row in layout.select(among, parameters, (MEMORY_CHANNEL,)):
        try:
            loaded = expand(decoder.stored(decoder.body(row), MEMORY_CHANNEL))
        except UnreadableError:
            continue
        if isinstance(loaded, dict):
            yield row, {str(path): text for path, text in loaded.items() if isinstance(text, str)}
