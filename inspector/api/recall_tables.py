"""Searches by meaning as rows of the Memories table, and the embedder that the window keeps for a Store."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspector.analysis.memories.rows import item_row, ranked_fields
from inspector.api import recall
from inspector.api.demo import demo_embedder
from inspector.api.embedders import running
from inspector.api.store import with_embedded
from inspector.model.address import StoreAddress
from inspector.model.item_filter import ItemFilter
from inspector.model.item_table import ItemTable
from inspector.model.recall import Embedder, ModelCheck, Recalled
from inspector.settings.embedders import load_embedder, save_embedder
from inspector.sources.opened import Sources

# Finding what is missed reads the Store twice more, so above this it waits to be asked for.
_MOST_EXPLAINED = 20_000


@dataclass(frozen=True, slots=True)
class RankedTable:
    """`found` counts hits or groups. The other fields are as in `Recall`."""

    table: ItemTable
    found: int
    notes: tuple[str, ...]
    check: ModelCheck | None = None
    without_vector: int | None = None


def recall_table(
    sources: Sources, question: str, embedder: Embedder, wanted: ItemFilter, limit: int, explain: bool, reveal: bool
) -> RankedTable:
    explain = explain or sources.need_store().rough_count() <= _MOST_EXPLAINED
    found = recall.recall(sources, question, embedder, wanted, limit, explain)
    table = _table(sources, [(*found.hits, *found.missed)], reveal)
    return RankedTable(table, len(found.hits), found.notes, found.check, found.without_vector)


def more_like_table(
    sources: Sources, address: StoreAddress, wanted: ItemFilter, limit: int, reveal: bool
) -> RankedTable:
    found = recall.more_like(sources, address, wanted, limit)
    return RankedTable(_table(sources, [found.hits], reveal), len(found.hits), found.notes)


def duplicates_table(sources: Sources, wanted: ItemFilter, likeness: float, reveal: bool) -> RankedTable:
    found = recall.near_duplicates(sources, wanted, likeness)
    return RankedTable(_table(sources, found.groups, reveal), len(found.groups), found.notes)


def kept_embedder(sources: Sources) -> Embedder | None:
    address = sources.need_store().address
    return load_embedder(address) or demo_embedder(address)


def keep_embedder(sources: Sources, embedder: Embedder) -> None:
    """It is started first, so that one which can't load is not kept."""
    with running(sources, embedder):
        save_embedder(sources.need_store().address, embedder)


def _table(sources: Sources, groups: Sequence[Sequence[Recalled]], reveal: bool) -> ItemTable:
    listed = [(it, number > 0 and place == 0) for number, group in enumerate(groups) for place, it in enumerate(group)]
    items = with_embedded(sources.need_store(), [it.item for it, _ in listed])
    rows = tuple(
        item_row(item, reveal=reveal)._replace(
            score=it.score, remark=it.remark, left_out=it.missed is not None, starts_group=starts
        )
        for (it, starts), item in zip(listed, items, strict=True)
    )
    return ItemTable(rows, False, *ranked_fields(rows))
