import pytest


@pytest.fixture
def doctor(cli, sqlite_storage):
    """`doctor(*options)` gives the findings in `sqlite_storage`, or in another `storage`."""

    def run(*options, storage=sqlite_storage):
        return cli("doctor", *storage.sources, *options, "--json").json

    return run


@pytest.fixture
def codes(doctor):
    """The same, as `"severity code"`."""
    return lambda *options, **where: [f"{it['severity']} {it['code']}" for it in doctor(*options, **where)]
