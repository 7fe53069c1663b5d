"""dev.py, run for real on a tiny project whose packages are local wheels, and against a stand-in for apt."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from devtools import python_packages, steps, system_packages
from tests.support.systems import linux_only

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[project]
name = "tiny"
version = "1"
dependencies = ["dependency"]
"""
BACKEND = """
import shutil

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    shutil.copy("wheels/tiny-1-py3-none-any.whl", wheel_directory)
    return "tiny-1-py3-none-any.whl"
"""
PROGRAM = """
import importlib.metadata, json, os, sys

def main():
    version = importlib.metadata.version("dependency")
    print(json.dumps([sys.argv[1:], version, os.getcwd(), os.environ.get("QT_QPA_PLATFORM")]))
    return 7
"""
LIBRARY = system_packages.Need("libEGL.so.1", "libegl1", "mesa-libEGL")
OPTIONAL = system_packages.Need("bubblewrap", "bubblewrap", "bubblewrap", required=False)
INSTALL = "apt-get install -y -qq --no-install-recommends"

on_linux = linux_only("System packages are installed only on Linux.")


def make_wheel(folder, name, version, module="", entry_points=""):
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        info = f"{name}-{version}.dist-info"
        wheel.writestr(f"{name}.py", module)
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/entry_points.txt", entry_points)
        wheel.writestr(f"{info}/RECORD", "")


@pytest.fixture
def clone(tmp_path):
    root = tmp_path / "a clone"
    (root / "wheels").mkdir(parents=True)
    shutil.copy(steps.ROOT / "dev.py", root)
    shutil.copytree(steps.ROOT / "devtools", root / "devtools")
    (root / "pyproject.toml").write_text(PYPROJECT)
    (root / "backend.py").write_text(BACKEND)
    (root / "constraints.txt").write_text("dependency==1\n")
    for name, version in [("dependency", "1"), ("dependency", "2"), ("editables", "1")]:
        make_wheel(root / "wheels", name, version)
    make_wheel(root / "wheels", "tiny", "1", PROGRAM, "[console_scripts]\nmemory-inspector = tiny:main\n")
    return root


def run_dev(clone, *arguments):
    """From another folder, with no display, no network, and no package manager on PATH."""
    env = {"PATH": str(clone), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "wheels", "PIP_CONFIG_FILE": os.devnull}
    env |= {name: os.environ[name] for name in ("SYSTEMROOT", "WINEPREFIX") if name in os.environ}
    python = os.path.realpath(sys.executable)
    command = [python, clone / "dev.py", *arguments]
    return subprocess.run(command, cwd=clone.parent, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)


@on_linux
def test_run_installs_the_pins_once_and_passes_its_arguments(clone):
    first = run_dev(clone, "run", "--screenshot", "a b.png")
    assert first.returncode == 7, first.stderr
    assert json.loads(first.stdout) == [["demo", "--screenshot", "a b.png"], "1", str(clone.parent), "offscreen"]
    assert "constraints.txt: dependency" in first.stderr

    second = run_dev(clone, "run")
    assert json.loads(second.stdout) == [["demo"], "1", str(clone.parent), None]
    assert "Installing" not in second.stderr

    (clone / "constraints.txt").write_text("dependency==2\n")
    assert json.loads(run_dev(clone, "run").stdout)[1] == "2"

    (clone / "constraints.txt").write_text("dependency==3\n")
    for _ in range(2):  # a failed install is never taken for a finished one
        failed = run_dev(clone, "run")
        assert (failed.returncode, failed.stdout) == (2, "")
        assert "python3 dev.py pin" in failed.stderr


def test_a_folder_that_is_no_virtual_environment_is_left_alone(clone):
    (clone / ".venv").mkdir()
    (clone / ".venv" / "notes.txt").write_text("mine")
    done = run_dev(clone, "run")
    assert done.returncode == 2
    assert "is not a virtual environment" in done.stderr
    assert (clone / ".venv" / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("damage", ["none", "interpreter gone", "moved"])
def test_only_a_damaged_environment_is_replaced(tmp_path, damage):
    environment = tmp_path / "env"
    python_packages.ensure_environment(environment)
    (environment / "marker").touch()
    if damage == "interpreter gone":
        steps.program("python", environment).unlink()
    if damage == "moved":
        environment = environment.rename(tmp_path / "elsewhere")
    python_packages.ensure_environment(environment)
    assert (environment / "marker").exists() == (damage == "none")
    assert steps.works([steps.program("python", environment), "--version"])


@pytest.mark.parametrize(("arguments", "status"), [([], 2), (["rnu"], 2), (["--help"], 0)])
def test_usage_installs_nothing(clone, arguments, status):
    done = run_dev(clone, *arguments)
    assert done.returncode == status
    assert "python3 dev.py run" in done.stdout + done.stderr
    assert not (clone / ".venv").exists()


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def system(tmp_path, monkeypatch):
    """An ordinary user's machine where apt-get and sudo only log their calls. Returns a reader of that log."""
    if sys.platform != "linux":
        pytest.skip("System packages are installed only on Linux.")
    log = tmp_path / "calls"
    log.touch()
    for name in ("apt-get", "sudo"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho "{name} $*" >> "{log}"\nexit "${{APT_STATUS:-0}}"\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("DEBIAN_FRONTEND", "noninteractive")
    monkeypatch.setattr(system_packages, "STATE", tmp_path / "state")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    return lambda: log.read_text().splitlines()


def test_sudo_is_used_after_a_yes(system, monkeypatch):
    monkeypatch.setattr(sys, "stdin", Terminal("y\n"))
    system_packages.ensure_system([LIBRARY, OPTIONAL])
    assert system() == ["sudo apt-get update -qq", f"sudo {INSTALL} libegl1 bubblewrap"]


@pytest.mark.parametrize("stdin", [Terminal("n\n"), Terminal("\n"), Terminal(""), io.StringIO("y\n"), None])
def test_without_a_yes_from_a_terminal_the_line_is_printed(system, monkeypatch, stdin):
    monkeypatch.setattr(sys, "stdin", stdin)
    with pytest.raises(steps.SetupError, match=f"sudo apt-get update -qq && sudo {INSTALL} libegl1\n"):
        system_packages.ensure_system([LIBRARY])
    assert system() == []


def test_root_needs_no_sudo_and_a_failure_prints_the_line(system, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setenv("APT_STATUS", "100")
    with pytest.raises(steps.SetupError, match=f"{INSTALL} libegl1"):
        system_packages.ensure_system([LIBRARY])
    assert system() == ["apt-get update -qq", f"{INSTALL} libegl1"]


def test_what_is_optional_is_offered_once(system, monkeypatch, capfd):
    monkeypatch.setattr(sys, "stdin", Terminal("n\ny\n"))
    system_packages.ensure_system([OPTIONAL])
    system_packages.ensure_system([OPTIONAL])
    assert capfd.readouterr().err.count("[y/N]") == 1
    assert system() == []


@on_linux
def test_a_displays_libraries_are_required_only_on_it(system, monkeypatch):
    lacking = {"libEGL.so.1", "libxcb-cursor.so.0", "libwayland-cursor.so.0"}
    monkeypatch.setattr(system_packages, "loads", lambda library: library not in lacking)
    for display, wanted in {"xcb": {"libxcb-cursor0"}, "wayland": {"libwayland-cursor0"}, "offscreen": set()}.items():
        needs = system_packages.system_needs(display=display, developing=False)
        assert {need.apt for need in needs if need.required and need.apt.startswith("lib")} == {"libegl1", *wanted}
        assert not next(need for need in needs if need.apt == "bubblewrap").required


@pytest.mark.parametrize(
    ("platform", "machine"), [("linux", "x86_64"), ("win32", "AMD64"), ("darwin", "arm64"), ("darwin", "x86_64")]
)
def test_every_dependency_is_pinned_within_its_range(platform, machine):
    def wanted_there(lines):
        system = {"sys_platform": platform, "platform_machine": machine}
        return [it for it in map(Requirement, lines) if not it.marker or it.marker.evaluate(system)]

    lines = [line for line in python_packages.CONSTRAINTS.read_text().splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w.-]+==[\w.+!]+( ; [^/]+)?", line) for line in lines), "versions only, no addresses"
    pins = {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in wanted_there(lines)}
    for wanted in wanted_there(python_packages.requirements(developing=True)):
        pinned = pins.get(canonicalize_name(wanted.name))
        assert pinned and pinned in wanted.specifier, f"{wanted}: run `python3 dev.py pin`"
