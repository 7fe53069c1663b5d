"""The demo project, which a real agent writes on first use."""

import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from inspector.model.connection import Connection
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.language import tr
from inspector.model.recall import Embedder
from inspector.model.routes import parse_route
from inspector.settings.folders import data_folder, resource
from inspector.sources.cancellation import Cancellation
from inspector.sources.opened import Sources
from inspector.system import files
from inspector.system.processes import creation_flags, own_python

_SOURCES = ("checkpoints.sqlite", "store.sqlite", "workspace")
_ROUTES = (
    "/=state",
    "/memories/=store:users.{user_id}.memories",
    "/contacts/=store:assistant.contacts",
    "/workspace/=disk",
)
_POLL_SECONDS = 0.1


def demo_connection(sources: Sources) -> Connection:
    folder = data_folder() / "demo"
    if not _is_whole(folder):
        _make(folder, sources.cancellation)
    paths = tuple(str(folder / name) for name in _SOURCES)
    return Connection(paths, routes=tuple(map(parse_route, _ROUTES)), name="Demo")


def write_demo(folder: Path) -> None:
    """A demo of the user's own, to try commands on."""
    if os.path.lexists(folder):
        raise BadInputError(tr("{0} exists already; name a new folder.").format(folder))
    _make(folder.absolute(), Cancellation())


def demo_embedder(store_address: str) -> Embedder | None:
    """While the file is the one that we ship, it may run where there is no OS sandbox."""
    file = data_folder() / "demo" / "embedder.py"
    if str(file.with_name("store.sqlite").resolve()) != store_address or not file.is_file():
        return None
    is_ours = file.read_bytes() == resource("demo", file.name).read_bytes()
    return Embedder(f"{file}:index", own_python(), allow_unprotected=is_ours)


def _is_whole(folder: Path) -> bool:
    """An earlier release's demo has no embedder, nor much else that the tutorial shows."""
    return all((folder / name).exists() for name in (*_SOURCES, "embedder.py"))


def _make(folder: Path, cancellation: Cancellation) -> None:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".demo-") as scratch:
            draft = Path(scratch, "new")
            _run_agent(draft, cancellation)
            if _is_whole(folder):
                return  # Another window was quicker.
            if folder.exists():  # The user may have edited what is there.
                files.replace(folder, Path(tempfile.mkdtemp(dir=folder.parent, prefix="earlier-"), folder.name))
            files.replace(draft, folder)
    except OSError as error:
        said = tr("Can't write the demo to {0}: {1}; free some space or fix its permissions.")
        raise InspectorError(said.format(folder, error.strerror)) from error


def _run_agent(folder: Path, cancellation: Cancellation) -> None:
    """In a process of its own, since this one never imports LangGraph."""
    command = [own_python(), str(resource("demo", "make.py")), str(folder), *_ROUTES]
    # Tracing would send the demo to the user's account, and the script imports its neighbours.
    dropped = ("LANGSMITH_", "LANGCHAIN_", "LANGGRAPH_", "PYTHONSAFEPATH")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    with subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        creationflags=creation_flags(),
    ) as agent:
        try:
            while agent.returncode is None:
                cancellation.check()
                with suppress(subprocess.TimeoutExpired):
                    said = agent.communicate(timeout=_POLL_SECONDS)[1]
        finally:
            agent.kill()
    if agent.returncode:
        reason = said.decode(errors="replace").strip().rpartition("\n")[2] or tr("exit status {0}").format(
            agent.returncode
        )
        raise InspectorError(
            tr("The demo's agent failed ({0}); reinstall Memory Inspector and try again.").format(reason)
        )
