"""`run --program` on a program of 500 writes, beside plain Python: by the clock, and by all the CPU time."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Figure, children_seconds
from tests.sandbox.programs import write_program

ORDER = 110

_WRITES = 500
_AT_MOST = 1.5
# What runs inside bubblewrap doesn't count among this process's children, so the program tells its own CPU time.
_PROGRAM = f"""
import resource
from kit import *

backend = routed(out=FilesystemBackend("out", virtual_mode=True))
agent = create_deep_agent(Model(), backend=backend, store=InMemoryStore(), checkpointer=InMemorySaver())
for first in range(0, {_WRITES}, 10):
    paths = (f"{{('/', '/memories/', '/out/')[number % 3]}}{{number}}.md" for number in range(first, first + 10))
    agent.invoke(*turn(*(write(path, "A line of text.\\\\n" * 20) for path in paths), thread=f"t{{first}}"))
print(sum(resource.getrusage(resource.RUSAGE_SELF)[:2]))
"""


def _run(*, recorded: bool) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        program = write_program(Path(folder, "project"), _PROGRAM)
        ours = [str(Path(sys.executable).with_name("memory-inspector")), "run", "--json", "--allow-unprotected"]
        ours += ["--keep-in", f"{folder}/kept", "--python", sys.executable, "--program"]
        started, spent = time.perf_counter(), children_seconds()
        command = [*(ours if recorded else [sys.executable]), str(program)]
        done = subprocess.run(command, cwd=program.parent, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        seconds, cpu_seconds = time.perf_counter() - started, children_seconds() - spent
    if recorded:
        answer = json.loads(done.stdout)
        if len(answer["writes"]) != _WRITES:
            raise AssertionError(f"The recording has {len(answer['writes'])} writes, and not {_WRITES}.")
        cpu_seconds += float(answer["output"]) if answer["isolation"] == "bubblewrap" else 0
    return seconds, cpu_seconds


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.database != "sqlite" or not bench.with_library:
        return
    runs = [(*_run(recorded=True), *_run(recorded=False)) for _ in range(bench.repeat)]
    ours, our_cpu, plain, plain_cpu = map(min, zip(*runs, strict=True))
    for title, recorded, alone in (("by the clock", ours, plain), ("by CPU time", our_cpu, plain_cpu)):
        ratio = recorded / alone
        job = f"Recording {_WRITES} writes, over plain Python, {title}"
        yield Figure(job, recorded, alone, f"{ratio:.2f}×", f"≤ {_AT_MOST}×", ratio <= _AT_MOST)
