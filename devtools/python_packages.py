"""Virtual environments, and the pinned packages in them."""

import hashlib
import importlib.util
import os
import re
import shutil
import sys
import tomllib
import venv
from pathlib import Path

from devtools.steps import ROOT, STATE, VENV, Command, SetupError, program, recorded, say, succeeds, works

CONSTRAINTS = ROOT / "constraints.txt"


def pip_command(environment: Path) -> Command | None:
    """The environment's own pip, or else ours aimed at it: Debian splits off ensurepip, and uv leaves pip out."""
    python = program("python", environment)
    if program("pip", environment).exists():
        return [python, "-m", "pip"]
    borrowed = (sys.executable, "-m", "pip", "--python")  # the option is new in pip 22.3
    if not importlib.util.find_spec("ensurepip") and works([*borrowed, sys.executable, "--version"]):
        return [*borrowed, python]
    return None


def ensure_environment(environment: Path) -> None:
    """Keep a working virtual environment, and replace one that is broken, too old or moved."""
    home = environment / "dev-home"
    is_recent = (program("python", environment), "-c", "import sys; sys.exit(sys.version_info < (3, 11))")
    if recorded(home) in ("", str(environment)) and works(is_recent):
        return
    if environment.exists() and any(environment.iterdir()) and not (environment / "pyvenv.cfg").exists():
        raise SetupError(f"{environment} is not a virtual environment. Move it away and try again.")
    say(f"Creating a virtual environment in {environment}")
    venv.create(environment, clear=True, symlinks=os.name != "nt")
    home.write_text(str(environment), encoding="utf-8")


def pip_install(environment: Path, *arguments: str | Path) -> None:
    if not pip_command(environment):
        works([program("python", environment), "-m", "ensurepip", "--default-pip"])
    pip = pip_command(environment)
    if not pip:
        raise SetupError(f"{sys.executable} has neither ensurepip nor pip. Install one of them and try again.")
    if not succeeds([*pip, "install", "--quiet", "--disable-pip-version-check", "--no-input", *arguments]):
        raise SetupError(
            "pip failed, for the reason above. Check the network; if you changed pyproject.toml, "
            "run `python3 dev.py pin` first."
        )


def requirements(*, developing: bool) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    # With the build tools installed, the editable install can use their pinned versions.
    wanted = [*project["project"]["dependencies"], *project["build-system"]["requires"], "editables"]
    return list(dict.fromkeys(wanted + (project["dependency-groups"]["dev"] if developing else [])))


def fingerprint(*, developing: bool) -> str:
    """Changes with what is asked for, and with what is installed, since uv and pip also write to .venv."""
    packages = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
    installed = sorted(path.name for path in VENV.glob(f"{packages}/*.dist-info"))
    asked = recorded(ROOT / "pyproject.toml"), recorded(CONSTRAINTS), developing
    return hashlib.sha256(repr((asked, installed)).encode()).hexdigest()


def ensure_packages(*, developing: bool) -> None:
    ensure_environment(VENV)
    stamp = VENV / "dev-stamp"
    if recorded(stamp) in (fingerprint(developing=True), fingerprint(developing=developing)):
        return
    wanted = requirements(developing=developing)
    names = ", ".join(dict.fromkeys(re.split(r"[^\w.-]", line)[0] for line in wanted))
    say(f"Installing in {VENV}, at the versions in {CONSTRAINTS.name}: {names}")
    say("The first time, this takes a minute or two.")
    pip_install(VENV, "--constraint", CONSTRAINTS.name, *wanted)
    pip_install(VENV, "--no-deps", "--no-build-isolation", "--editable", ".")
    stamp.write_text(fingerprint(developing=developing), encoding="utf-8")


def ensure_uv() -> str | Path:
    """Unlike pip, uv can answer for another system, and for every Python version and system at once."""
    tools = STATE / "uv"
    uv = shutil.which("uv") or program("uv", tools)
    if not works([uv, "--version"]):
        ensure_environment(tools)
        say(f"Installing uv in {tools}")
        pip_install(tools, "uv")
    return uv
