"""Embedding items: `EmbedPlan` for programs and the command, and the window's steps on one that the sources keep."""

from dataclasses import dataclass

from inspector.api.embedders import running
from inspector.cleanup.embedding import Embeddable, apply_embedding, plan_embedding
from inspector.model.cleanup import Outcome
from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.model.recall import Embedder, EmbedRow
from inspector.sources.opened import Sources

_ROWS_SHOWN = 1_000


class EmbedPlan:
    """The items that would get vectors. `refusal` says why this connection can't apply it.

    `characters` is the length of all the texts that the embedder would be given.
    """

    def __init__(self, sources: Sources, selection: Embeddable, embedder: Embedder, everything: bool = False) -> None:
        self._sources, self._embedder = sources, embedder
        with running(sources, embedder) as started:
            self._plan = plan = plan_embedding(sources, selection, started, everything=everything)
        self.database, self.rows, self.count = plan.target.name, tuple(plan.rows), len(plan.rows)
        self.characters, self.notes, self.refusal = plan.characters, tuple(plan.notes), plan.refusal

    @property
    def outcome(self) -> Outcome:
        """What `apply` has done, even if it failed part of the way. `done` counts the items with new vectors."""
        return self._plan.outcome

    @property
    def unchanged(self) -> int:
        """After `apply`: the items whose vectors turned out to be right already."""
        return self._plan.unchanged

    def apply(self) -> Outcome:
        """Embed those that are still as they were, as one change with one undo."""
        with running(self._sources, self._embedder) as started:
            return apply_embedding(self._sources, self._plan, started)

    def stop(self) -> None:
        """Ends `apply` after the batch that it is at."""
        self._plan.stopped = True


@dataclass(frozen=True, slots=True)
class EmbedPreview:
    """`rows` are the first of the plan's `count`."""

    database: str
    count: int
    characters: int
    rows: tuple[EmbedRow, ...]
    notes: tuple[str, ...]
    refusal: str | None


def preview(sources: Sources, selection: Embeddable, embedder: Embedder, everything: bool) -> EmbedPreview:
    plan = EmbedPlan(sources, selection, embedder, everything)
    sources.keep(_plans)[:] = [plan]
    return EmbedPreview(plan.database, plan.count, plan.characters, plan.rows[:_ROWS_SHOWN], plan.notes, plan.refusal)


def apply(sources: Sources) -> None:
    """Call this only once the user has confirmed the last preview."""
    _plan(sources).apply()


def stop(sources: Sources) -> None:
    _plan(sources).stop()


def outcome_so_far(sources: Sources) -> tuple[Outcome, int]:
    """With the number that were right already."""
    return _plan(sources).outcome, _plan(sources).unchanged


def _plans(_: Sources) -> list[EmbedPlan]:
    return []


def _plan(sources: Sources) -> EmbedPlan:
    if not (plans := sources.keep(_plans)):
        raise NotFoundError(tr("That preview is out of date, since the sources were reopened; preview again."))
    return plans[0]
