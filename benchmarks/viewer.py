"""Times the viewer on the entries that are hardest to show: `python benchmarks/viewer.py`.

A stall is the longest gap between the ticks of a 2 ms timer, while the real window loads, paints and scrolls. It is
given by the clock, and in the window's own CPU time, which other programs on the computer can't inflate.
"""

import asyncio
import json
import os
import random
import statistics
import struct
import tempfile
import time
import zlib
from itertools import pairwise
from pathlib import Path

import qasync
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from inspector.model.address import DiskAddress
from inspector.model.connection import Connection
from inspector.model.launch import Launch
from inspector.model.subjects import Comparison, Entry, Given
from inspector.model.writes import Version
from inspector.ui.lifetime import build_shell
from inspector.ui.shell import Shell
from inspector.ui.viewer.panel import Viewer
from inspector.worker.client import Worker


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


async def time_stalls(shell: Shell, viewer: Viewer, root: str) -> None:
    def on_disk(name: str) -> DiskAddress:
        return DiskAddress(root, f"/{name}")

    cases = [(path.name, Entry(on_disk(path.name)), "source") for path in sorted(Path(root).iterdir())]
    cases += [(f"{name}, preview", Entry(on_disk(name)), "preview") for name in ("long.md", "table.md")]
    cases += [
        ("diff of 100,000 lines", Comparison(on_disk("long.md"), on_disk("long-edited.md")), "diff"),
        ("diff of 2 MB lines", Comparison(on_disk("2MB-line.txt"), on_disk("2MB-line.json")), "diff"),
        ("diff of rebuilt 50 MB", Comparison(given(b"a\n" * 25_000_000), given(b"b\n" * 25_000_000)), "diff"),
    ]
    ticks: list[tuple[float, float]] = []
    timer = QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.start()
    print(f"{'ms':26}{'done':>8}{'stall':>8}{'its CPU':>8}")
    for name, subject, mode in cases:
        viewer.choose("source")
        await shell.tasks.quiet()
        ticks[:] = [(time.perf_counter(), time.thread_time())]
        shell.state.subject.set(subject)
        if mode != "source":
            viewer.choose(mode)
        await shell.tasks.quiet()
        done = time.perf_counter() - ticks[0][0]
        for _ in range(100 if mode == "preview" else 10):
            for view in (viewer.pages.source, viewer.pages.diff):
                if view.isVisible():
                    view.canvas.scroll_by(25)
            await asyncio.sleep(0.03)
        stall, cpu = (max(later[clock] - earlier[clock] for earlier, later in pairwise(ticks)) for clock in (0, 1))
        print(f"{name:26}{done * 1000:8.0f}{stall * 1000:8.0f}{cpu * 1000:8.0f}")
    timer.stop()


async def time_scrubbing(shell: Shell, viewer: Viewer, lines: int) -> None:
    steps = []
    for step in range(40):
        old, new = given(notes(lines, step + 20)), given(notes(lines, step + 21))
        shown, began = viewer.pages.diff.diff, time.perf_counter()
        shell.state.subject.set(Comparison(old, new))
        while viewer.pages.diff.diff is shown:
            await asyncio.sleep(0.001)
        viewer.repaint()
        steps.append((time.perf_counter() - began) * 1000)
        await asyncio.sleep(0.03)
    print(f"scrub step, {lines:,} lines: median {statistics.median(steps):.0f} ms, worst {max(steps):.0f} ms")


async def measure(shell: Shell, root: str) -> None:
    await shell.open(Connection((root,)))
    shell.state.subject.set(Entry(DiskAddress(root, "/small.md")))
    await shell.tasks.quiet()
    viewer = shell.window.findChild(Viewer)
    assert viewer
    await time_stalls(shell, viewer, root)
    for lines in (100, 2_000):
        await time_scrubbing(shell, viewer, lines)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MEMORY_INSPECTOR_HOME"] = scratch
        (root := Path(scratch).resolve() / "workspace").mkdir()
        for name, data in entries().items():
            (root / name).write_bytes(data)
        with qasync.QEventLoop(QApplication([])) as loop:
            asyncio.set_event_loop(loop)
            shell = build_shell(loop, Launch(Connection()), Worker())
            shell.window.show()
            try:
                loop.run_until_complete(measure(shell, str(root)))
            finally:
                loop.run_until_complete(shell.close())


if __name__ == "__main__":
    main()
