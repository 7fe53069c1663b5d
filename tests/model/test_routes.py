"""FUZZ_ROUNDS=300000 makes the seeded tests run for longer."""

import os
import random

from deepagents.backends import CompositeBackend, StateBackend
from deepagents.backends.utils import validate_path

from inspector.model.errors import BadInputError
from inspector.model.routes import make_route, normalise, parse_route, resolve
from tests.support.systems import posix_only

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "3000"))
PIECES = (
    "/",
    "/",
    "a",
    "ab",
    ".",
    "=",
    ":",
    " ",
    "store:",
    "disk",
    "state",
    "{user_id}",
    "{",
    "\\",
    "\0",
    "文",
    "\udcff",
)


def test_any_text_is_a_route_that_reads_back_or_one_clear_error():
    chance = random.Random(ROUNDS)

    def text():
        return "".join(chance.choices(PIECES, k=chance.randrange(4)))

    parsed = 0
    for _ in range(ROUNDS):
        try:
            route = parse_route(f"{text()}{chance.choice(('=', '=store:', '=disk:', ''))}{text()}")
        except BadInputError as error:
            assert "\n" not in str(error)
            continue
        parsed += 1
        assert parse_route(str(route)) == route
        assert route.root is None or os.path.realpath(route.root)
        route.namespace_for({"user_id": "\\1"})
        resolve([route], normalise(text()))
    assert parsed > ROUNDS / 10


@posix_only("POSIX paths, and the library tidies an agent's path as the system does")
def test_paths_resolve_as_in_the_library():
    chance = random.Random(ROUNDS)
    prefixes = ("/a/", "/a", "/a/b/", "/ab/", "a/", "/文/", "/a/b", "/b//")
    for _ in range(ROUNDS):
        backends = {prefix: StateBackend() for prefix in chance.sample(prefixes, 3)}
        backends["/"] = StateBackend()
        composite = CompositeBackend(backends["/"], {prefix: it for prefix, it in backends.items() if prefix != "/"})
        typed = "".join(chance.choices(("/", "/", "a", "b", "文", "./", "\\"), k=chance.randint(1, 6)))
        path = validate_path(typed)
        assert normalise(typed) == path
        route, stripped = resolve([make_route(prefix, "state") for prefix in backends], path)
        backend, key = composite._get_backend_and_key(path)
        assert (backends[route.prefix], stripped) == (backend, key), (list(backends), path)
