import pytest
from langgraph.store.mongodb import MongoDBStore

from tests.support.agents import open_storage
from tests.support.mongodb import connected


@pytest.fixture
def database(mongodb_url):
    with connected(mongodb_url) as database:
        yield database


@pytest.fixture
def store(database):
    """The library's Store, which keeps each item for two days."""
    return MongoDBStore(database["persistent-store"], {"default_ttl": 2 * 86_400, "refresh_on_read": True})


@pytest.fixture
def storage(mongodb_url, tmp_path):
    with open_storage("mongodb", tmp_path, mongodb_url) as storage:
        yield storage
