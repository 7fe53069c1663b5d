"""The OS sandbox: whether this computer has one, and the command that enters it."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from inspector.model.language import tr
from inspector.model.run.events import Isolation
from inspector.model.text import one_line
from inspector.system import LINUX
from inspector.system.environment import system_folders
from inspector.system.files import is_root, is_wholly_ours

Mount = tuple[str, tuple[str, ...]]
"""Where it appears, and bubblewrap's arguments for it."""

_FLAGS = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store")
_SETTINGS = (
    *("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "localtime", "mime.types", "passwd", "group"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust", "ca-certificates", "os-release"),
)
_CHOICE = "MEMORY_INSPECTOR_SANDBOX"


def probe() -> Isolation:
    """`MEMORY_INSPECTOR_SANDBOX` can ask for less than the computer offers: `copy` or `none`."""
    if os.environ.get(_CHOICE) == "none":
        return _none(tr("{0} turns it off").format(_CHOICE))
    if not LINUX:
        return _none(tr("bubblewrap exists only on Linux"))
    if not shutil.which("bwrap"):
        return _none(tr("bubblewrap is not installed; install the package `bubblewrap`"))
    if refusal := _try([]):
        return _none(tr("bubblewrap can't start ({0}); allow unprivileged user namespaces").format(refusal))
    with tempfile.TemporaryDirectory() as lower:
        overlay = os.environ.get(_CHOICE) != "copy" and can_overlay(lower, Path(tempfile.gettempdir()))
    detail = tr(
        "The agent sees only the system's libraries, its Python, and copy-on-write views of its project and the"
        " workspace. It has a clean environment, and no network but its model's endpoint."
    )
    return Isolation("bubblewrap", "bubblewrap", detail, overlay)


def can_overlay(folder: str, scratch: Path) -> bool:
    """It takes bubblewrap 0.11, and a kernel, file system and folder that allow it."""
    # An overlay can't change the files of an owner or group that the sandbox doesn't map.
    if not os.path.isdir(folder) or not is_wholly_ours(os.stat(folder)):
        return False
    with tempfile.TemporaryDirectory(dir=scratch) as trial:
        upper = Path(trial, "upper")
        upper.mkdir()
        return not _try([overlaid(folder, upper)])


def overlaid(folder: str, upper: Path) -> Mount:
    work = tempfile.mkdtemp(dir=upper.parent)
    return folder, ("--overlay-src", folder, "--overlay", str(upper), work, folder)


def writable(source: str | Path, at: str | Path) -> Mount:
    return str(at), ("--bind", str(source), str(at))


def read_only(folder: str) -> Mount:
    return folder, ("--ro-bind", folder, folder)


def is_system(folder: str) -> bool:
    """Whether it is a whole drive, or holds or is a folder that the sandbox or the system itself provides."""
    provided = (*_SYSTEM, "/etc", "/dev", "/proc", "/sys", "/run", *system_folders())
    return Path(folder) == Path(folder).parent or any(Path(system).is_relative_to(folder) for system in provided)


def is_provided(folder: str) -> bool:
    return any(Path(folder).is_relative_to(system) for system in (*_SYSTEM, *system_folders()))


def command(mounts: Iterable[Mount], folder: str, program: Sequence[str]) -> list[str]:
    """Only what is listed is there. A read-only root would leave a local database's socket within reach."""
    system: list[Mount] = [("/proc", ("--proc", "/proc")), ("/dev", ("--dev", "/dev"))]
    for path in (*_SYSTEM, *(f"/etc/{name}" for name in _SETTINGS)):
        if path in _SYSTEM and os.path.islink(path):
            system.append((path, ("--symlink", os.readlink(path), path)))
        elif os.path.exists(path):
            system.append(read_only(path))
    outermost_first = sorted([*system, *mounts], key=lambda mount: len(Path(mount[0]).parts))
    arguments = (argument for _, mount in outermost_first for argument in mount)
    # Root can write its own read-only files, and the agent should fare as it really would. Mounts stay read-only.
    rights = ("--cap-add", "CAP_DAC_OVERRIDE") if is_root() else ()
    return [shutil.which("bwrap") or "bwrap", *_FLAGS, *rights, *arguments, "--chdir", folder, "--", *program]


def _try(mounts: list[Mount]) -> str | None:
    """Why it failed, if it did."""
    try:
        done = subprocess.run(command(mounts, "/", ["/bin/sh", "-c", ":"]), capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired) as error:
        return one_line(str(error))
    return (one_line(done.stderr.decode(errors="replace")) or tr("no reason given")) if done.returncode else None


def _none(reason: str) -> Isolation:
    why = tr("There is no OS sandbox: {0}.").format(reason)
    instead = tr("The built-in agent runs on copies in its own process, with no shell.")
    return Isolation("none", tr("no OS sandbox"), f"{why} {instead}", why_none=why)
