"""Follow: what it costs while nothing happens, and how soon an agent's writes show. On small data of its own."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.harness import Bench, Figure, in_new_process

if TYPE_CHECKING:
    from inspector.ui.shell import Shell

ORDER = 120

_IDLE_SECONDS = 10
_ROUNDS = 5

# Writes to all three places whenever it is told to, and says when it has.
_AGENT = """
import sys
from pathlib import Path
from tests.support.agents import Agent, open_storage, write

with open_storage(sys.argv[1], Path(sys.argv[2]), sys.argv[3] or None) as storage:
    agent = Agent(storage)
    for name in map(str.strip, sys.stdin):
        agent.run([write(f"{folder}/{name}", name) for folder in ("", "/memories", "/workspace")])
        print(*storage.sources, sep="\\t", flush=True)
"""


def measure(bench: Bench) -> Iterator[Figure]:
    if not bench.with_library:
        return
    with ExitStack() as stack:
        folder, url = stack.enter_context(tempfile.TemporaryDirectory()), ""
        if bench.database == "postgres":
            from tests.support.postgres import PostgresServer

            url = stack.enter_context(PostgresServer()).create_database()
        share, delay = in_new_process(_follow, [sys.executable, "-c", _AGENT, bench.database, folder, url])
    yield Figure("Follow, idle share of a core", result=f"{share:.1%}", target="< 2%", met=share < 0.02)
    yield Figure(f"Follow, worst delay of {_ROUNDS}", delay, target="< 1 s", met=delay < 1)


def _follow(command: list[str]) -> tuple[float, float]:
    from benchmarks.window_probe import in_window

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent:
        return in_window(_scenario, agent)


async def _scenario(shell: "Shell", agent: "subprocess.Popen[str]") -> tuple[float, float]:
    from inspector.model.connection import Connection
    from inspector.ui.panes.tree import NodeList

    async def write(name: str) -> list[str]:
        print(name, file=agent.stdin, flush=True)
        return (await asyncio.to_thread(agent.stdout.readline)).rstrip("\n").split("\t")

    await shell.open(Connection(tuple(await write("first.md"))))
    next(action for action in shell.window.menus["view"].actions() if action.text() == "Follow").trigger()
    await shell.tasks.quiet()
    await asyncio.sleep(1)
    processes = os.getpid(), shell.clicks.pid, shell.jobs.pid
    before = sum(map(_processor_seconds, processes))
    await asyncio.sleep(_IDLE_SECONDS)
    share = (sum(map(_processor_seconds, processes)) - before) / _IDLE_SECONDS

    delays, panes = [], shell.window.findChildren(NodeList)
    for number in range(_ROUNDS):
        await write(name := f"{number}.md")
        written = time.perf_counter()
        while not all(any(node.name.endswith(name) for node in pane.rows) for pane in panes):
            await asyncio.sleep(0.01)
        delays.append(time.perf_counter() - written)
        await asyncio.sleep(0.37)
    return share, max(delays)


def _processor_seconds(process_id: int | None) -> float:
    """Of all its threads, to the nanosecond."""
    return sum(int(it.read_text().split()[0]) for it in Path(f"/proc/{process_id}/task").glob("*/schedstat")) / 1e9
