"""The memory files that threads have loaded into their prompts."""

from collections.abc import Iterator, Sequence

from inspector.formats.blobs import UnreadableError, expand
from inspector.model.thread_list import Thread
from inspector.model.threads import MEMORY_CHANNEL
from inspector.sources.sql.candidates import among_keys
from inspector.sources.sql.rows import CheckpointRow, Decoder, Layout


def loaded_memory(
    layout: Layout, decoder: Decoder, threads: Sequence[Thread]
) -> Iterator[tuple[CheckpointRow, dict[str, str]]]:
    """The head of each thread that has loaded any, with its text by path. Nothing else is decoded."""
    heads = [(thread.thread_id, "", thread.head) for thread in threads]
    among, parameters = among_keys(layout.database, ("thread_id", "checkpoint_ns", layout.id_sql), heads)
    for row in layout.select(among, parameters, (MEMORY_CHANNEL,)):
        try:
            loaded = expand(decoder.stored(decoder.body(row), MEMORY_CHANNEL))
        except UnreadableError:
            continue
        if isinstance(loaded, dict):
            yield row, {str(path): text for path, text in loaded.items() if isinstance(text, str)}
