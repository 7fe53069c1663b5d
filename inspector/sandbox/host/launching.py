"""Starts a guest: its command, its mounts, its environment and its first message."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from inspector.model.errors import SourceError
from inspector.model.language import phrases, tr
from inspector.model.routes import Route
from inspector.model.run.request import Program
from inspector.model.secrets import is_env_file
from inspector.sandbox.host.guest_process import GuestProcess
from inspector.sandbox.host.keeping import SAVER_FILE, STORE_FILE
from inspector.sandbox.host.program_process import ProgramProcess
from inspector.sandbox.isolation import bubblewrap, helpers
from inspector.sandbox.isolation.disk import Disk
from inspector.sandbox.planning.plan import RunPlan
from inspector.sandbox.planning.turns import identity_message, with_subagents
from inspector.sandbox.protocol import Packet
from inspector.settings.folders import cache_folder
from inspector.system.environment import program_folders

_GUEST = Path(__file__).resolve().parents[1] / "guest"
_BOOT = ("-P", "-u", "-X", "faulthandler", "-X", "utf8", str(_GUEST / "boot.py"))


def launch(plan: RunPlan, routes: tuple[Route, ...], disk: Disk, private: Path, gateway: str | int) -> GuestProcess:
    """`private` is the guest's own folder, in which no write is reported."""
    agent = plan.request.agent
    folder = disk.seen_as(agent.project) if agent else disk.temporary.real
    with _starting(plan, disk, private, folder, _BOOT) as (command, outer_folder, variables):
        guest = GuestProcess(command, outer_folder, variables, plan.environment.masked, plan.request.memory_mb)
    guest.send(_guards(plan, disk, private, gateway) | _start(plan, routes, disk, private))
    return guest


def launch_embedder(
    plan: RunPlan, disk: Disk, private: Path, gateway: str | int, folders: Sequence[str]
) -> GuestProcess:
    """A guest that only turns texts into vectors. It may read `folders`, where a local model is kept."""
    assert plan.request.agent
    folder, arguments = disk.seen_as(plan.request.agent.project), (*_BOOT, "embedding")
    with _starting(plan, disk, private, folder, arguments, folders) as (command, outer_folder, variables):
        guest = GuestProcess(command, outer_folder, variables, plan.environment.masked, plan.request.memory_mb)
    guest.send(_guards(plan, disk, private, gateway) | {"agent": _agent(plan, disk)})
    return guest


def launch_program(plan: RunPlan, program: Program, disk: Disk, private: Path, gateway: str | int) -> ProgramProcess:
    """Plain `python FILE`. The recording is set up by a `sitecustomize`, which its child processes get too."""
    file, folder = disk.seen_as(program.file), disk.seen_as(program.folder or "")
    unwatched = (private, _bytecode_folder(private))
    settings = _guards(plan, disk, private, gateway) | {
        "agent": {"target": "", "import_paths": [os.path.dirname(file), *_import_paths(plan, disk)]},
        "unwatched": [os.path.join(it, "") for it in unwatched],
        "temporary": os.path.join(disk.temporary.real, ""),
    }
    (private / "settings.json").write_text(json.dumps(settings))
    with _starting(plan, disk, private, folder, [file, *program.arguments]) as (command, outer_folder, variables):
        import_path = filter(None, [str(_GUEST / "recording" / "startup"), variables.get("PYTHONPATH")])
        variables |= {
            "PYTHONPATH": os.pathsep.join(import_path),
            "PYTHONUNBUFFERED": "1",
            "PYTHONIOENCODING": "utf-8:backslashreplace",
            "MEMORY_INSPECTOR_RECORDING": str(private / "settings.json"),
            "MEMORY_INSPECTOR_FIRST_PROCESS": "1",
            "MEMORY_INSPECTOR_MASKED": json.dumps(_secrets(plan)),
        }
        return ProgramProcess(
            command,
            outer_folder,
            variables,
            plan.environment,
            plan.request.memory_mb,
            own_input=program.input is not None,
        )


@contextmanager
def _starting(
    plan: RunPlan, disk: Disk, private: Path, folder: str, arguments: Sequence[str], readable: Sequence[str] = ()
) -> Iterator[tuple[list[str], str, dict[str, str]]]:
    """The command that runs the interpreter in the sandbox, the folder to start that in, and its environment."""
    python, bytecode = plan.interpreter.executable, _bytecode_folder(private)
    command = [python, *arguments]
    if disk.confined:
        mounts = [*disk.mounts(), bubblewrap.writable(private, private), bubblewrap.writable(bytecode, bytecode)]
        command = bubblewrap.command([*mounts, *_libraries(plan, disk, readable)], folder, command)
    programs = [os.path.dirname(python), *helpers.search_path(plan.request.helpers), *program_folders()]
    variables = {
        "PATH": os.pathsep.join(programs),
        **plan.environment.variables,
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), disk.temporary.real),
        "XDG_CACHE_HOME": str(private / "cache"),
        # The agent's libraries are read-only, and compiling them at each start would take seconds.
        "PYTHONPYCACHEPREFIX": str(bytecode),
    }
    try:
        yield command, "/" if disk.confined else folder, variables
    except OSError as error:
        raise SourceError(
            tr("Can't start {0}: {1}; check the agent's interpreter.").format(command[0], error.strerror)
        ) from error


def _guards(plan: RunPlan, disk: Disk, private: Path, gateway: str | int) -> Packet:
    """What every kind of guest is told."""
    views = [disk.mirror] if disk.mirror else [view.real for view in disk.views]
    return {
        "phrases": phrases(),
        "confined": disk.confined,
        "moved": disk.moved,
        "mirror": disk.mirror,
        "private": str(private),
        "memory_mb": plan.request.memory_mb,
        "writable": [str(private), str(_bytecode_folder(private)), disk.temporary.real, *views],
        "gateway": gateway,
    }


def _secrets(plan: RunPlan) -> list[str]:
    return list(map(os.fsdecode, plan.environment.secrets))


def _import_paths(plan: RunPlan, disk: Disk) -> list[str]:
    return list(map(disk.seen_as, plan.request.agent.import_paths)) if plan.request.agent else []


def _agent(plan: RunPlan, disk: Disk) -> Packet | None:
    if (agent := plan.request.agent) is None:
        return None
    return {
        "target": disk.seen_as(agent.target) if os.path.isabs(agent.target) else agent.target,
        "attribute": agent.attribute,
        "import_paths": _import_paths(plan, disk),
    }


def _bytecode_folder(private: Path) -> Path:
    folder = (cache_folder() / "bytecode").resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return private  # With nowhere to keep it, the run only starts more slowly.
    return folder


def _libraries(plan: RunPlan, disk: Disk, readable: Sequence[str]) -> list[bubblewrap.Mount]:
    agent = plan.request.agent
    wanted = [*plan.interpreter.folders, *(agent.import_paths if agent else ()), str(_GUEST), *readable]
    wanted += helpers.folders(plan.request.helpers)
    folders: list[str] = []
    for folder in sorted({spelling for it in wanted for spelling in (it, os.path.realpath(it))}, key=len):
        if not (
            bubblewrap.is_system(folder)
            or bubblewrap.is_provided(folder)
            or disk.view_of(folder)
            or any(Path(folder).is_relative_to(other) for other in folders)
        ):
            folders.append(folder)
    mounts = list(map(bubblewrap.read_only, folders))
    # A package that is installed editable brings its own project folder along.
    for folder in () if plan.request.allow_env_files else folders:
        secrets = (path for path in Path(folder).iterdir() if is_env_file(path.name) and path.is_file())
        mounts += ((str(path), ("--dev-bind", os.devnull, str(path))) for path in secrets if not path.is_symlink())
    return mounts


def _start(plan: RunPlan, routes: tuple[Route, ...], disk: Disk, private: Path) -> Packet:
    request, script, agent = plan.request, plan.script, plan.request.agent
    calls = with_subagents(call for turn in plan.turns for call in turn.calls)
    subagents = {str(call.arguments.get("subagent_type")) for call in calls if call.tool == "task"}
    keeps = {name: not agent and (request.keep_in or getattr(script, name) == "sqlite") for name in ("saver", "store")}
    return {
        "keep": bool(request.keep_in),
        "secrets": _secrets(plan),
        "saver_file": str(private / SAVER_FILE) if keeps["saver"] else None,
        "store_file": str(private / STORE_FILE) if keeps["store"] else None,
        "identity": identity_message(plan.turns[0].identity if plan.turns else plan.identity),
        "model": asdict(request.model),
        "routes": list(map(asdict, routes)),
        "replace_routes": request.replace_routes,
        "agent": _agent(plan, disk),
        "built_in": {
            "shell": disk.confined,
            "subagents": sorted(subagents - {"general-purpose"}),
            "interrupt_on": script.interrupt_on,
            "permissions": list(map(asdict, script.permissions)),
        },
    }
