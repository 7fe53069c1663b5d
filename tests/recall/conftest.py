import pytest

from tests.cleanup.stores import open_bench
from tests.support import embedders


@pytest.fixture(params=["sqlite", "postgres"])
def open_indexed(request, tmp_path):
    """`with open_indexed(index) as bench`, on each Store that the library searches by meaning."""
    url = None if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    return lambda index=embedders.index: open_bench(request.param, tmp_path, url, index)
