"""The memory that whole commands take on one thread of 300 subagents, each of which repeats all files."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Figure, run_command, shaped
from benchmarks.shape import LONG_THREAD, NEEDLE, SUBAGENTS

ORDER = 120

_MEGABYTES_AT_MOST = 250
_COMMANDS = {
    "writes": (),
    "doctor": (),
    "blame": ("--thread", LONG_THREAD, "--path", "/research/topic-0.md"),
    "search": ("--earlier", "--text", NEEDLE),
}


def measure(bench: Bench) -> Iterator[Figure]:
    if not bench.with_library:
        return
    sources = shaped(bench, "subagents", max(1, round(SUBAGENTS * min(bench.scale, 1)))).sources
    stored = sum(row["bytes"] for row in run_command("storage", *sources).answer if row["by"] == "part") / 1e6
    for name, options in _COMMANDS.items():
        run = run_command(name, *sources, *options)
        assert run.answer or name == "doctor", f"`{name}` found nothing."
        share, met = f"{run.megabytes / stored:.0%} of {stored:.0f} MB", run.megabytes <= _MEGABYTES_AT_MOST
        title = f"One large thread: `{' '.join([name, *options[: name == 'search']])}`"
        yield Figure(title, run.seconds, None, share, f"≤ {_MEGABYTES_AT_MOST} MB", met, run.megabytes)
