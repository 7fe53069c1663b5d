import pytest

from inspector.api.writes import list_writes
from inspector.model.connection import Connection
from inspector.model.routes import parse_route
from inspector.sources.opening import open_sources


@pytest.fixture
def writes_of():
    """`writes_of(sources, "/=state", thread_id="t")` lists writes afresh, with any routes given."""

    def read(sources, *routes, **filters):
        with open_sources(Connection(tuple(map(str, sources)), routes=tuple(map(parse_route, routes)))) as opened:
            return list_writes(opened, **filters)

    return read
