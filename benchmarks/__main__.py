"""Makes the data, runs the jobs on it, and prints a Markdown table for each database and scale."""

import importlib
import os
import pkgutil
import platform
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import click

from benchmarks import jobs
from benchmarks.harness import Bench, Figure, make_data, sources_in

_JOBS = sorted(module.name for module in pkgutil.iter_modules(jobs.__path__))
_DATABASES = ("sqlite", "postgres")
_GROWTH_ALLOWED = 1.2  # ten times the data may take twelve times as long
_HEADINGS = ("Job", "Ours", "Reference", "Result", "Target", "Met", "Peak memory")


@click.command()
@click.option("--scale", "scales", multiple=True, default=[1.0], type=click.FloatRange(min=0, min_open=True),
              help="Multiplies threads and items. Repeat it to see how times grow from the first.")  # fmt: skip
@click.option("--database", "databases", multiple=True, default=_DATABASES, type=click.Choice(_DATABASES))
@click.option("--job", "names", multiple=True, default=_JOBS, type=click.Choice(_JOBS))
@click.option("--repeat", default=5, type=click.IntRange(min=1), help="Report the best of this many runs.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep SQLite data here, and reuse it.")
def main(
    scales: tuple[float, ...], databases: tuple[str, ...], names: tuple[str, ...], repeat: int, keep: Path
) -> None:
    """Time the inspector beside the libraries' public API. Exits with 1 if a target is missed."""
    modules = sorted((importlib.import_module(f"{jobs.__name__}.{name}") for name in names), key=lambda job: job.ORDER)
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    missed = False
    with tempfile.TemporaryDirectory(prefix="inspector-benchmarks-") as home:
        os.environ |= {"MEMORY_INSPECTOR_HOME": home, "LANGSMITH_TRACING": "false"}
        for database in databases:
            first: dict[str, Figure] = {}
            for scale in scales:
                with _data(database, scale, keep) as sources:
                    bench = Bench(database, scale, sources, repeat, with_library=scale == scales[0])
                    print(f"\n{database}, scale {scale:g}, load {os.getloadavg()[0]:.1f}\n")
                    _print_row(*_HEADINGS)
                    _print_row(*["---"] * len(_HEADINGS))
                    for figure in (figure for module in modules for figure in module.measure(bench)):
                        if bench.with_library:
                            first[figure.job] = figure
                        figure = _with_growth(figure, first.get(figure.job), scale / scales[0])
                        missed |= figure.met is False
                        _print_figure(figure)
    sys.exit(missed)


@contextmanager
def _data(database: str, scale: float, keep: Path | None) -> Iterator[tuple[str, str, str]]:
    with ExitStack() as stack:
        folder, url = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="inspector-benchmarks-"))), None
        if database == "postgres":
            from tests.support.postgres import PostgresServer

            url = stack.enter_context(PostgresServer()).create_database()
        elif keep:
            folder = keep.resolve() / f"scale-{scale:g}"
        if not (folder / "complete").exists():
            if folder.exists() and any(folder.iterdir()):
                raise click.UsageError(f"{folder} holds something other than finished data; remove it.")
            print(f"Making the data for {database} at scale {scale:g}…", file=sys.stderr)
            make_data(folder, url, scale)
            (folder / "complete").touch()
        yield sources_in(folder, url)


def _with_growth(figure: Figure, first: Figure | None, factor: float) -> Figure:
    if factor == 1 or figure.target or not (figure.seconds and first and first.seconds):
        return figure
    growth, allowed = figure.seconds / first.seconds, max(1, factor) * _GROWTH_ALLOWED
    return replace(
        figure,
        reference_seconds=first.seconds,
        result=f"{growth:.1f}-fold",
        target=f"≤ {allowed:g}-fold",
        met=growth <= allowed,
    )


def _print_figure(figure: Figure) -> None:
    met = {True: "yes", False: "**no**", None: ""}[figure.met]
    memory = f"{figure.megabytes:.0f} MB" if figure.megabytes else ""
    times = map(_duration, (figure.seconds, figure.reference_seconds))
    _print_row(figure.job, *times, figure.result, figure.target, met, memory)


def _print_row(job: str, *cells: str) -> None:
    print(f"| {job:<40} | {' | '.join(f'{cell:>11}' for cell in cells)} |", flush=True)


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"


if __name__ == "__main__":
    main()
