import pytest

import inspector
from tests.support.agents import Agent
from tests.support.redis import redis_database


@pytest.fixture
def redis():
    with redis_database() as database:
        yield database


@pytest.fixture
def storage(redis, tmp_path):
    return redis.storage(tmp_path)


@pytest.fixture
def agent(storage):
    return Agent(storage)


@pytest.fixture
def memory(redis):
    with inspector.open(redis.url) as memory:
        yield memory
