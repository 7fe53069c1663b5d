"""The viewer on the entries that are hardest to show. They don't depend on the data set, so it runs once."""

import asyncio
import json
import random
import statistics
import struct
import tempfile
import time
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.harness import Bench, Figure, in_new_process
from inspector.model.address import DiskAddress
from inspector.model.connection import Connection
from inspector.model.subjects import Comparison, Entry, Given, Subject
from inspector.model.writes import Version

if TYPE_CHECKING:
    from inspector.ui.shell import Shell
    from inspector.ui.viewer.panel import Viewer

ORDER = 120

_FRAME_SECONDS = 0.05
_SCRUB_STEPS = 40


def measure(bench: Bench) -> Iterator[Figure]:
    for job, seconds in _times().items() if bench.with_library else ():
        yield Figure(job, seconds, target="< 50 ms", met=seconds < _FRAME_SECONDS)


@cache
def _times() -> dict[str, float]:
    return in_new_process(_use)


def _use() -> dict[str, float]:
    from benchmarks.window_probe import in_window

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        for name, data in entries().items():
            (root / name).write_bytes(data)
        return in_window(_scenario, root)


def png(side: int) -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes(side * (side // 8 + 1))))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def notes(lines: int, edited: int = 0) -> bytes:
    rows = (f"- Note {n} on **{'this' if edited and n % edited == 7 else 'that'}** `thing`\n" for n in range(lines))
    return "".join(rows).encode()


def entries() -> dict[str, bytes]:
    return {
        "small.md": notes(50),
        "50MB.md": notes(1_000) * 1_550,
        "2MB-line.txt": b"x" * 2_000_000,
        "2MB-line.json": json.dumps([{"id": n, "name": "漢字"} for n in range(62_000)], ensure_ascii=False).encode(),
        "1MB.py": b"def f(x):\n    return x + 1  # one more\n" * 26_000,
        "50MB.bin": random.Random(0).randbytes(1_000_000) * 50,
        "bomb.png": png(30_000),
        "25-megapixels.png": png(5_000),
        "long.md": notes(100_000),
        "long-edited.md": notes(100_000, 60),
        "table.md": b"|a|b|c|\n|-|-|-|\n" + b"|one|two|three|\n" * 12_000,
    }


def given(data: bytes) -> Given:
    return Given(None, "/memory.md", Version(data))


async def _scenario(shell: "Shell", root: Path) -> dict[str, float]:
    from benchmarks.window_probe import worst_stall
    from inspector.ui.viewer.panel import Viewer

    def on_disk(name: str) -> DiskAddress:
        return DiskAddress(str(root), f"/{name}")

    await shell.open(Connection((str(root),)))
    shell.state.subject.set(Entry(on_disk("small.md")))
    await shell.tasks.quiet()
    viewer = shell.window.findChild(Viewer)
    cases = {
        "source": [Entry(on_disk(path.name)) for path in sorted(root.iterdir())],
        "preview": [Entry(on_disk(name)) for name in ("long.md", "table.md")],
        "diff": [
            Comparison(on_disk("long.md"), on_disk("long-edited.md")),
            Comparison(on_disk("2MB-line.txt"), on_disk("2MB-line.json")),
            Comparison(given(b"a\n" * 25_000_000), given(b"b\n" * 25_000_000)),
        ],
    }
    times = {}
    for mode, subjects in cases.items():
        stalls = [await worst_stall(shell, _look(shell, viewer, subject, mode)) for subject in subjects]
        times[f"Worst stall on a huge entry's {mode}"] = max(stalls)
    for lines in (100, 2_000):
        times[f"A scrub step on {lines:,} lines, median"] = await _scrub(shell, viewer, lines)
    return times


async def _look(shell: "Shell", viewer: "Viewer", subject: Subject, mode: str) -> None:
    shell.state.subject.set(subject)
    viewer.choose(mode)
    await shell.tasks.quiet()
    for _ in range(100 if mode == "preview" else 10):  # A preview is laid out a part at a time.
        for view in (viewer.pages.source, viewer.pages.diff):
            if view.isVisible():
                view.canvas.scroll_by(25)
        await asyncio.sleep(0.03)


async def _scrub(shell: "Shell", viewer: "Viewer", lines: int) -> float:
    steps = []
    for step in range(_SCRUB_STEPS):
        old, new = given(notes(lines, step + 20)), given(notes(lines, step + 21))
        shown, began = viewer.pages.diff.diff, time.perf_counter()
        shell.state.subject.set(Comparison(old, new))
        while viewer.pages.diff.diff is shown:
            await asyncio.sleep(0.001)
        viewer.repaint()
        steps.append(time.perf_counter() - began)
        await asyncio.sleep(0.03)
    return statistics.median(steps)
