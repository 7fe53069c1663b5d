"""Checks that the pins install on each system without a compiler."""

import os

from devtools.python_packages import CONSTRAINTS, ensure_uv, requirements
from devtools.steps import STATE, Command

OLDEST_MACOS = "14.0"
PYTHONS = ("3.11", "3.14")
SYSTEMS = {
    "Windows on x86-64": "x86_64-pc-windows-msvc",
    "macOS on Apple chips": "aarch64-apple-darwin",
    "macOS on Intel chips": "x86_64-apple-darwin",
    "Linux on x86-64": "x86_64-manylinux_2_34",
    "Linux on Arm": "aarch64-manylinux_2_39",
}


def checks() -> dict[str, Command]:
    """For the oldest and the newest Python. Nothing is installed: uv only pretends to."""
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = OLDEST_MACOS
    pretend: Command = [ensure_uv(), "pip", "install", "--quiet", "--dry-run", "--target", STATE / "nowhere"]
    wanted = ["--only-binary=:all:", "--constraint", CONSTRAINTS.name, *requirements(developing=True)]
    return {
        f"wheels for {name}, Python {python}": [
            *pretend,
            f"--python-platform={system}",
            f"--python-version={python}",
            *wanted,
        ]
        for name, system in SYSTEMS.items()
        for python in PYTHONS
    }
