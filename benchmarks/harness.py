"""What jobs are built from. Each timed function runs in a new process, so neither side carries the other's heap."""

import gc
import json
import multiprocessing
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from benchmarks.command import peak_bytes
from inspector.model.connection import Connection
from inspector.sources.opened import Sources
from inspector.sources.opening import open_sources

T = TypeVar("T")

_ENOUGH_SECONDS = 20


@dataclass(frozen=True)
class Bench:
    """One data set. `sources` open it: a checkpointer, a Store and a workspace, of which the first two may be one."""

    database: str
    scale: float
    sources: tuple[str, str, str]
    repeat: int
    with_library: bool


@dataclass(frozen=True)
class Figure:
    """One row of the table. `met` is None where there is no target, or nothing to compare with."""

    job: str
    seconds: float | None = None
    reference_seconds: float | None = None
    result: str = ""
    target: str = ""
    met: bool | None = None
    megabytes: float | None = None


class Timing(NamedTuple):
    seconds: float
    answer: Any
    megabytes: float


class CommandRun(NamedTuple):
    seconds: float
    cpu_seconds: float
    answer: Any
    megabytes: float


def in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def make_data(folder: Path, url: str | None, scale: float) -> None:
    """In another process, so that this one never loads LangGraph."""
    in_new_process(_make_data, folder, url, scale)


def _make_data(folder: Path, url: str | None, scale: float) -> None:
    from benchmarks.data import make

    make(folder, url, scale)


def shaped(bench: Bench, name: str, count: int) -> Bench:
    """Other data, beside the bench's own and kept as long: one of `real_shapes`, of this size."""
    folder, url = Path(bench.sources[2]).parent / f"{name}-{count}", None
    if bench.database == "postgres":
        url = f"{bench.sources[0]}_{name}_{count}"
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        in_new_process(_make_shape, name, count, folder, url, bench.sources[0])
        (folder / "complete").touch()
    return replace(bench, sources=sources_in(folder, url))


def _make_shape(name: str, count: int, folder: Path, url: str | None, beside: str) -> None:
    from benchmarks.real_shapes import make
    from tests.support.postgres import execute

    if url:
        execute(beside, f'CREATE DATABASE "{url.rpartition("/")[2]}"')
    make(name, count, folder, url)


def sources_in(folder: Path, url: str | None) -> tuple[str, str, str]:
    return url or str(folder / "checkpoints.sqlite"), url or str(folder / "store.sqlite"), str(folder / "workspace")


def run_command(*arguments: str, home: str | None = None) -> CommandRun:
    """A whole command with `--json`. Unless it is given a `home`, it starts with no index."""
    with tempfile.TemporaryDirectory() as empty:
        run = run_python("-m", "benchmarks.command", *arguments, "--json", home=home or empty)
    return run._replace(answer=json.loads(run.answer))


def run_python(*arguments: str, home: str = "") -> CommandRun:
    """Its peak memory is known if it ends its standard error with that."""
    variables = os.environ | {"MEMORY_INSPECTOR_HOME": home}
    started, spent = time.perf_counter(), children_seconds()
    with tempfile.TemporaryFile() as output:
        done = subprocess.run([sys.executable, *arguments], stdout=output, stderr=subprocess.PIPE, env=variables)
        seconds = time.perf_counter() - started
        assert not done.returncode, done.stderr.decode()
        output.seek(0)
        peak = int(done.stderr.rpartition(b"peak ")[2] or 0)
        return CommandRun(seconds, children_seconds() - spent, output.read(), peak / 1e6)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_library(bench: Bench, job: Callable[[Any], Any]) -> Timing:
    """`job` is given a `LangGraphApi`."""
    return in_new_process(_best_run, bench, _open_library, job)


def time_ours(bench: Bench, job: Callable[[Sources], Any]) -> Timing:
    """The sources are opened afresh for each run, so no cache of ours is warm."""
    return in_new_process(_best_run, bench, open_ours, job)


def compare(
    bench: Bench,
    title: str,
    ours: Callable[[Sources], Any],
    theirs: Callable[[Any], Any],
    at_least: float | None,
    *,
    same_answer: bool = True,
) -> Figure:
    """How many times quicker `ours` is than `theirs`, which is given a `LangGraphApi`."""
    timing = time_ours(bench, ours)
    if not bench.with_library:
        return Figure(title, timing.seconds, megabytes=timing.megabytes)
    reference = time_library(bench, theirs)
    if same_answer and timing.answer != reference.answer:
        raise AssertionError(f"{title}: we answer {timing.answer!r:.200}, and the library {reference.answer!r:.200}.")
    ratio = reference.seconds / timing.seconds
    target, met = ("", None) if at_least is None else (f"≥ {at_least}×", ratio >= at_least)
    result = f"{ratio:.{0 if ratio >= 20 else 1}f}×"
    return Figure(title, timing.seconds, reference.seconds, result, target, met, timing.megabytes)


def open_ours(bench: Bench) -> Sources:
    return open_sources(Connection(bench.sources))


def _open_library(bench: Bench) -> AbstractContextManager[Any]:
    from benchmarks.library import open_library  # LangGraph stays out of the processes that time us

    return open_library(bench.database, bench.sources)


def _best_run(bench: Bench, opener: Callable[[Bench], AbstractContextManager[T]], job: Callable[[T], Any]) -> Timing:
    runs: list[float] = []
    while len(runs) < bench.repeat and sum(runs) < _ENOUGH_SECONDS:
        with opener(bench) as opened:
            gc.collect()
            started = time.perf_counter()
            answer = job(opened)
            runs.append(time.perf_counter() - started)
    return Timing(min(runs), answer, peak_bytes() / 1e6)
