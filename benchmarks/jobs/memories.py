"""The Memories page: a first page beside counting the Store, filters, and the window's stalls. Run it at scale 10."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from benchmarks.harness import Bench, Figure, in_new_process, time_ours
from benchmarks.shape import CROWDED, CROWDED_FROM_SCALE, NEEDLE
from inspector.api.memories import item_table
from inspector.model.connection import Connection
from inspector.model.item_filter import ItemOrder, parse_filter, parse_pattern
from inspector.sources.opened import Sources

if TYPE_CHECKING:
    from inspector.ui.shell import Shell

ORDER = 85

_FIRST_ROWS = 200
_FRAME_SECONDS = 0.05


def count_store(sources: Sources) -> int:
    return sum(count.items for count in sources.need_store().namespaces())


def first_page(pattern: str, where: str, order: ItemOrder, sources: Sources) -> int:
    return len(item_table(sources, parse_filter(where, parse_pattern(pattern)), order, 0, _FIRST_ROWS).rows)


def measure(bench: Bench) -> Iterator[Figure]:
    counting, is_large = time_ours(bench, count_store).seconds, bench.scale >= CROWDED_FROM_SCALE
    for name in ["users", *[".".join(CROWDED)] * is_large]:
        seconds, rows, megabytes = time_ours(bench, partial(first_page, name, "", ItemOrder()))
        assert rows
        target, met = ("≥ 10×", counting / seconds >= 10) if is_large else ("", None)
        title = f"First page of {name}, beside counting"
        yield Figure(title, seconds, counting, f"{counting / seconds:.1f}×", target, met, megabytes)
    for title, where, order in (
        ("Newest first in users.*.memories", "", ItemOrder("updated", descending=True)),
        ("A rare word in users.*.memories", NEEDLE, ItemOrder()),
    ):
        seconds, rows, megabytes = time_ours(bench, partial(first_page, "users.*.memories", where, order))
        assert rows
        yield Figure(title, seconds, megabytes=megabytes)
    for job, seconds in in_new_process(_use, bench.sources).items():
        yield Figure(f"Memories: worst stall while {job}", seconds, target="< 50 ms", met=seconds < _FRAME_SECONDS)


def _use(sources: tuple[str, ...]) -> dict[str, float]:
    from benchmarks.window_probe import in_window

    return in_window(_scenario, sources)


async def _scenario(shell: "Shell", sources: tuple[str, ...]) -> dict[str, float]:
    from benchmarks.window_probe import worst_stall
    from inspector.ui.memories import open_memories
    from inspector.ui.memories.table import ItemList
    from inspector.ui.startup.warming import warm_up

    async def show(pattern: str, where: str = "") -> None:
        open_memories(shell, pattern, where)

    async def scroll_and_select() -> None:
        items = shell.window.findChild(ItemList)
        for _ in range(3):
            items.scrollToBottom()
            await asyncio.sleep(0.3)
            await shell.tasks.quiet()
        items.tick_all(True)

    await shell.open(Connection(sources))
    await warm_up(shell)
    return {
        "opening": await worst_stall(shell, show("users")),
        "scrolling": await worst_stall(shell, scroll_and_select()),
        "filtering": await worst_stall(shell, show("users.*.memories", "invoice age>7d")),
    }
