import pytest

from tests.sources.conformance.adapters import ADAPTERS
from tests.support.reading import opened


@pytest.fixture(scope="module", params=ADAPTERS)
def sample(request, tmp_path_factory):
    """Each adapter's database in turn. The tests of one file share it."""
    with ADAPTERS[request.param](request, tmp_path_factory.mktemp(request.param)) as filled:
        yield filled


@pytest.fixture
def source(sample):
    """The sample, opened. The test fails if it has changed anything."""
    before = sample.dump()
    with opened(*sample.sources) as sources:
        yield sources
    assert sample.dump() == before
