"""Use `Checkpoints.loaded_by_any_agent`."""

from collections.abc import Mapping, Sequence

from inspector.model.thread_list import Thread
from inspector.sources.cancellation import Cancellation
from inspector.sources.protocols import PromptMemory
from inspector.sources.replay.records import Decoder
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.rows import Layout


def loaded_by_any_agent(layout: Layout, decoder: Decoder, threads: Sequence[Thread]) -> Mapping[str, PromptMemory]:
    checkpoints = SqlCheckpoints(layout, None, Cancellation())
    checkpoints.decoder = decoder
    return checkpoints.loaded_by_any_agent(threads)
