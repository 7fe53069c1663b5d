"""Finding what a Linux system lacks, and installing it with its package manager."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

from devtools.python_packages import pip_command
from devtools.steps import ROOT, STATE, VENV, SetupError, recorded, say, succeeds

QT_LIBRARIES = ROOT / "resources" / "qt-libraries.toml"
FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


class Need(NamedTuple):
    """Something that the system lacks, and the packages that bring it."""

    name: str
    apt: str
    dnf: str
    required: bool = True


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def has_font() -> bool:
    if shutil.which("fc-list"):
        return bool(subprocess.run(["fc-list"], stdin=subprocess.DEVNULL, capture_output=True).stdout)
    return any(any(Path(folder).expanduser().rglob("*.[ot]t[fc]")) for folder in FONT_FOLDERS)


def system_needs(*, display: str, developing: bool) -> list[Need]:
    """`display` is a section of the list of Qt's libraries, or empty where no window is shown."""
    if sys.platform != "linux":
        return []
    needs = [
        Need("libraries for Qt", package, f"{library}()(64bit)", required=when in (display, "always"))
        for when, libraries in tomllib.loads(recorded(QT_LIBRARIES)).items()
        for library, package in libraries.items()
        if not loads(library)
    ]
    if not has_font():
        needs.append(Need("fonts", "fonts-dejavu-core", "dejavu-sans-fonts"))
        if developing:  # The tests show Chinese.
            needs.append(Need("fonts", "fonts-wqy-microhei", "google-noto-sans-cjk-fonts"))
    if not shutil.which("bwrap"):
        needs.append(Need("bubblewrap (isolates agent runs)", "bubblewrap", "bubblewrap", required=False))
    if developing and not shutil.which("git"):
        needs.append(Need("git (checks diffs in the tests)", "git", "git", required=False))
    if not pip_command(VENV) and not importlib.util.find_spec("ensurepip"):
        needs.append(Need("pip", f"python3.{sys.version_info.minor}-venv", "python3-pip"))
    return needs


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def install_commands(needs: list[Need]) -> list[list[str]]:
    sudo = [] if is_root() else ["sudo"]
    if shutil.which("apt-get"):
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *(need.apt for need in needs)]
        return [[*sudo, "apt-get", "update", "-qq"], [*sudo, *install]]
    if shutil.which("dnf"):
        return [[*sudo, "dnf", "install", "-y", *(need.dnf for need in needs)]]
    return []


def may_install(line: str) -> bool:
    if is_root():
        return True
    if not (shutil.which("sudo") and sys.stdin and sys.stdin.isatty()):
        return False
    say(f"\n    {line}\n\nRun this now? [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def ensure_system(needs: list[Need]) -> None:
    if not needs:
        return
    names = ", ".join(dict.fromkeys(need.name for need in needs))
    required = any(need.required for need in needs)
    commands = install_commands(needs)
    line = " && ".join(map(shlex.join, commands))
    say(f"This system lacks {names}.")
    offered = STATE / "offered"  # what we can do without is offered only once
    if commands and (required or recorded(offered) != names) and may_install(line):
        say(f"Installing system packages: {line}")
        os.environ.setdefault("DEBIAN_FRONTEND", "noninteractive")
        # One broken package source fails the update, and the install may still work.
        if [succeeds(command) for command in commands][-1]:
            return
    advice = f"To install what is missing, run:\n\n    {line}\n"
    if not commands:
        advice = f"Install your system's counterparts of these Debian packages: {' '.join(it.apt for it in needs)}"
    if required:
        raise SetupError(advice)
    say(f"Going on without. {advice}")
    STATE.mkdir(exist_ok=True)
    offered.write_text(names, encoding="utf-8")
