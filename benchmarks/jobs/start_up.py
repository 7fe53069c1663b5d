"""`threads --json` on a small SQLite file, beside an interpreter that does nothing."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Figure
from tests.support.corpus import CORPUS

ORDER = 100

_RUNS = 20
_AT_MOST = 15


def _seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.database != "sqlite" or not bench.with_library:
        return
    with tempfile.TemporaryDirectory() as folder:
        small = shutil.copy(CORPUS / "composite" / "checkpoints.sqlite", folder)
        command = [str(Path(sys.executable).with_name("memory-inspector")), "threads", small, "--json"]
        runs = [(_seconds(command), _seconds([sys.executable, "-c", "pass"])) for _ in range(_RUNS)]
    ours, bare = map(min, zip(*runs, strict=True))
    ratio = ours / bare
    yield Figure(
        "`threads --json`, over `python -c pass`", ours, bare, f"{ratio:.1f}×", f"≤ {_AT_MOST}×", ratio <= _AT_MOST
    )
