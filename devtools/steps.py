"""The clone's folders, and running one step of a set-up."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
STATE = ROOT / ".dev"

Command = Sequence[str | Path]


class SetupError(Exception):
    """Set-up can't go on. The message says why, and what to do."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(command: Command) -> bool:
    """Run a set-up step, which never reads our input and leaves standard output to the real command."""
    return subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0


def works(command: Command) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def program(name: str, environment: Path = VENV) -> Path:
    return environment / "Scripts" / f"{name}.exe" if os.name == "nt" else environment / "bin" / name


def recorded(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""
