import subprocess
import sys

import pytest

import inspector
from tests.support.agents import ROUTES, Agent, write


def test_every_query(storage):
    first = Agent(storage).run(write("/a.md", "a"), write("/memories/m.md", "m"), prompt="Hello")
    with inspector.open(*reversed(storage.sources), routes=ROUTES | {"notes/": "state"}) as memory:
        (thread,) = memory.threads()
        assert isinstance(thread, inspector.Thread)
        assert thread.head == memory.history("t")[-1].checkpoint_id == first
        assert memory.files("t", at=first).files == {"/a.md": inspector.File("/a.md", b"a")}
        assert memory.state("t").messages[0].text == "Hello"
        assert [count.namespace for count in memory.namespaces("users")] == [("users", "alice", "memories")]
        assert list(memory.items(["users", "alice"])) == [memory.item("users.alice.memories", "/m.md")]
        assert [(it.path, it.backend) for it in memory.writes("t")] == [("/a.md", "state"), ("/memories/m.md", "store")]
        assert [it.key for it in memory.writes(namespace="users")] == ["/m.md"]
        assert "no leading slash" in memory.warnings[0]
        with pytest.raises(inspector.NotFoundError):
            memory.files("absent")
        with pytest.raises(inspector.BadInputError):
            memory.threads(limit=-1)
    with pytest.raises(inspector.InspectorError, match="closed"):
        memory.threads()


def test_public_names_exist_and_load_only_when_used():
    for name in inspector.__all__:
        assert getattr(inspector, name).__name__ == name
    assert not hasattr(inspector, "Sources")
    check = "import inspector, sys; print([name for name in sys.modules if name.startswith('inspector.')])"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"
