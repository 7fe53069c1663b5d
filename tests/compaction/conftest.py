import pytest

from tests.support.agents import open_storage


@pytest.fixture(autouse=True)
def _no_wait(monkeypatch):
    monkeypatch.setattr("inspector.cleanup.compacting.GRACE_SECONDS", 0)


@pytest.fixture(params=["sqlite", "postgres"])
def saved(request, tmp_path):
    """The storage of each saver that can be compacted."""
    url = None if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    with open_storage(request.param, tmp_path, url) as opened:
        yield opened
