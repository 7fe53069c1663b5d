"""Round trips to a PostgreSQL server that is 40 ms away, as a proxy counts them. Logging in is among them."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.harness import Bench, Figure, open_ours, run_command, shaped
from benchmarks.shape import DISTANT_USERS
from inspector.api.timeline import recorded_pages
from tests.support.distant import distant

ORDER = 140

_SECONDS = 0.04
_THREAD = "thread-00000"


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.database != "postgres" or not bench.with_library:
        return
    users = max(1, round(DISTANT_USERS * min(bench.scale, 1)))
    few, many = (shaped(bench, "users", count).sources[0] for count in (users, 3 * users))
    for title, url, command, most in (
        (f"`doctor` on {users} users", few, ["doctor"], 150),
        (f"`doctor` on {3 * users} users", many, ["doctor"], 150),
        ("`writes` of a thread that edited a memory", few, ["writes", "--thread", _THREAD], 30),
    ):
        with distant(url, _SECONDS) as link:
            run = run_command(*command, link.url)
        assert run.answer, f"{title} found nothing."
        yield _figure(title, link.round_trips, most, run.seconds)
    with distant(few, _SECONDS) as link, open_ours(replace(bench, sources=(link.url, link.url, link.url))) as sources:
        opening = link.round_trips
        assert next(recorded_pages(sources, _THREAD)).part.writes
        yield _figure("that thread's first answer, once connected", link.round_trips - opening, 6)


def _figure(title: str, round_trips: int, most: int, seconds: float | None = None) -> Figure:
    return Figure(f"40 ms away: {title}", seconds, None, f"{round_trips} round trips", f"≤ {most}", round_trips <= most)
