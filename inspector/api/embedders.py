"""The user's embedder. It stays running between requests, since a model takes seconds to load."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from inspector.model.recall import Embedder, IndexConfig, ModelCheck
from inspector.model.store import Namespace
from inspector.model.vectors import Vector
from inspector.sources.opened import Sources

if TYPE_CHECKING:
    from inspector.sandbox.host.embedder import SandboxedEmbedder


class KeptEmbedder:
    """`checks` are by the namespace whose vectors it was checked against."""

    def __init__(self, process: "SandboxedEmbedder") -> None:
        self.process = process
        self.checks: dict[Namespace, ModelCheck] = {}
        self._question: tuple[str, Vector] | None = None

    @property
    def config(self) -> IndexConfig | None:
        config: IndexConfig | None = self.process.config
        return config

    def embed(self, texts: Sequence[str], method: str = "embed_documents") -> list[Vector]:
        return self.process.embed(texts, method)

    def embed_question(self, text: str, method: str) -> Vector:
        """The window asks again whenever the Store changes, and a hosted model charges for each call."""
        if self._question is None or self._question[0] != text:
            self._question = text, self.embed([text], method)[0]
        return self._question[1]


@contextmanager
def running(sources: Sources, embedder: Embedder) -> Iterator[KeptEmbedder]:
    """It is lent to one request at a time, so that no answer goes to another."""
    from inspector.analysis.recall.texts import need_index
    from inspector.sandbox.host.embedder import SandboxedEmbedder

    need_index(sources.need_store())
    idle = sources.keep(_idle)
    kept = idle.pop(embedder) if embedder in idle and idle[embedder].process.is_usable else None
    stop_embedder(sources)
    kept = kept or KeptEmbedder(SandboxedEmbedder(embedder, sources.cancellation))
    try:
        yield kept
    finally:
        if kept.process.is_usable:
            stop_embedder(sources)
            idle[embedder] = kept
        else:
            kept.process.close()


def stop_embedder(sources: Sources) -> None:
    idle = sources.keep(_idle)
    while idle:
        idle.popitem()[1].process.close()


def _idle(sources: Sources) -> dict[Embedder, KeptEmbedder]:
    sources.closing.callback(stop_embedder, sources)
    return {}
