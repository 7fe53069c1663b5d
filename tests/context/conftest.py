import pytest

import inspector


@pytest.fixture
def opened():
    """`opened(storage)` is an `Inspector` on its three places."""
    made = []

    def open_it(storage, **options):
        made.append(inspector.open(*storage.sources, **options))
        return made[-1]

    yield open_it
    for it in made:
        it.close()
