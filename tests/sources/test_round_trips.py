"""On a distant server the round trips are what takes the time, so their count must not follow the data."""

import pytest

from benchmarks.real_shapes import make
from tests.support.distant import distant

ROUTE = "--route=/memories/=store:users.{user_id}.memories"
MEMORY = ("--namespace=users.user-000003.memories", "--key=/AGENTS.md")


@pytest.fixture(scope="module")
def databases(postgres_server, tmp_path_factory):
    urls = {users: postgres_server.create_database() for users in (35, 70)}
    for users, url in urls.items():
        make("users", users, tmp_path_factory.mktemp("users"), url)
    yield list(urls.values())
    for url in urls.values():
        postgres_server.drop_database(url)


@pytest.mark.parametrize(
    ("command", "most"),
    [
        (("doctor",), 60),
        (("doctor", ROUTE), 60),
        (("users",), 40),
        (("writes",), 30),
        (("writes", "--thread=thread-00003"), 30),
        (("blame", *MEMORY), 70),
    ],
)
def test_twice_the_users_take_no_more_round_trips(databases, cli, command, most):
    counts = []
    for url in databases:
        with distant(url) as link:
            assert cli(*command, link.url, "--json").json
        counts.append(link.round_trips)
    # Blame gives more of its early answers on a busy computer, and autovacuum may make any command check again.
    assert max(counts) <= most
    assert counts[1] - counts[0] < 30
