import pytest

from tests.cleanup.stores import INDEX, open_bench


def _bench(request, tmp_path, kind, index):
    url = None if kind == "sqlite" else request.getfixturevalue("postgres_url")
    with open_bench(kind, tmp_path, url, index) as bench:
        yield bench


@pytest.fixture(params=["sqlite", "postgres", "postgres-kv"])
def bench(request, tmp_path):
    """Each Store, with a vector index."""
    yield from _bench(request, tmp_path, request.param, INDEX)


@pytest.fixture(params=["sqlite", "postgres"])
def ttl_bench(request, tmp_path):
    """Each Store that has a TTL, with a vector index."""
    yield from _bench(request, tmp_path, request.param, INDEX)


@pytest.fixture
def sqlite_bench(request, tmp_path):
    yield from _bench(request, tmp_path, "sqlite", INDEX)


@pytest.fixture
def postgres_bench(request, tmp_path):
    yield from _bench(request, tmp_path, "postgres", INDEX)


@pytest.fixture
def other(tmp_path):
    """A second SQLite Store, with the same index."""
    (tmp_path / "other").mkdir()
    with open_bench("sqlite", tmp_path / "other", index=INDEX) as bench:
        yield bench
