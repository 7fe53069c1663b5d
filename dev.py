#!/usr/bin/env python3
"""Set up and run Memory Inspector from a clone. Needs only Python 3.11 or later.

    python3 dev.py run [ARGS]     open the demo; ARGS go to `memory-inspector demo`
    python3 dev.py test [ARGS]    run the tests in parallel; ARGS go to pytest
    python3 dev.py check          formatting, lint, types and import rules
    python3 dev.py bench [ARGS]   run the benchmarks; ARGS go to `python -m benchmarks`
    python3 dev.py translate      collect the window's texts into resources/translations, and compile them
    python3 dev.py pin [ARGS]     rewrite constraints.txt; --upgrade moves the existing pins too

Each command first installs whatever it lacks, and asks before it uses sudo.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036 - say so before an import fails
    sys.exit("Memory Inspector needs Python 3.11 or later, and this is Python " + sys.version.split()[0] + ".")

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import tempfile
import tomllib
import venv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
STATE = ROOT / ".dev"
CONSTRAINTS = ROOT / "constraints.txt"
CORPUS_CHECK = ROOT.parent / "shared" / "tools" / "check_corpus.py"
QT_LIBRARIES = ROOT / "resources" / "qt-libraries.toml"
TEST_SERVERS = {"PostgreSQL": "tests.support.postgres", "MongoDB": "tests.support.mongodb"}
FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")

Command = Sequence[str | Path]


class SetupError(Exception):
    """Set-up can't go on. The message says why, and what to do."""


class Need(NamedTuple):
    """Something that the system lacks, and the packages that bring it."""

    name: str
    apt: str
    dnf: str
    required: bool = True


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


# System packages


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


def system_needs(*, x11: bool, developing: bool) -> list[Need]:
    if sys.platform != "linux":
        return []
    needs = [
        Need("libraries for Qt", package, f"{library}()(64bit)", required=x11 or when == "always")
        for when, libraries in tomllib.loads(recorded(QT_LIBRARIES)).items()
        for library, package in libraries.items()
        if not loads(library)
    ]
    if not has_font():
        needs.append(Need("fonts", "fonts-dejavu-core", "dejavu-sans-fonts"))
        needs.append(Need("fonts", "fonts-wqy-microhei", "google-noto-sans-cjk-fonts"))  # the demo holds CJK text
    if not shutil.which("bwrap"):
        needs.append(Need("bubblewrap (isolates agent runs)", "bubblewrap", "bubblewrap", required=False))
    if developing and not shutil.which("git"):
        needs.append(Need("git (checks diffs in the tests)", "git", "git", required=False))
    if not pip_command(VENV) and not importlib.util.find_spec("ensurepip"):
        needs.append(Need("pip", f"python3.{sys.version_info.minor}-venv", "python3-pip"))
    return needs


def install_commands(needs: list[Need]) -> list[list[str]]:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if shutil.which("apt-get"):
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *(need.apt for need in needs)]
        return [[*sudo, "apt-get", "update", "-qq"], [*sudo, *install]]
    if shutil.which("dnf"):
        return [[*sudo, "dnf", "install", "-y", *(need.dnf for need in needs)]]
    return []


def may_install(line: str) -> bool:
    if os.geteuid() == 0:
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


# Python packages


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
    say(f"Installing in {VENV}, at the versions in {CONSTRAINTS.name}: {', '.join(wanted)}")
    say("The first time, this takes a minute or two.")
    pip_install(VENV, "--constraint", CONSTRAINTS.name, *wanted)
    pip_install(VENV, "--no-deps", "--no-build-isolation", "--editable", ".")
    stamp.write_text(fingerprint(developing=developing), encoding="utf-8")


def set_up(*, developing: bool, x11: bool = False) -> None:
    ensure_system(system_needs(x11=x11, developing=developing))
    ensure_packages(developing=developing)
    # As pip does for an installed copy. Otherwise PYTHONDONTWRITEBYTECODE would slow every start.
    works([program("python"), "-m", "compileall", "-q", ROOT / "inspector"])
    os.environ["PATH"] = os.pathsep.join([str(program("python").parent), os.environ.get("PATH", os.defpath)])
    for server, module in TEST_SERVERS.items() if developing else ():
        if not succeeds([program("python"), "-m", module]):
            raise SetupError(f"{server} could not be installed from conda-forge. Check the network and try again.")


# Commands


def become(command: Command) -> int:
    """Hand this process over, so that signals reach the command itself."""
    if os.name != "nt":
        os.execv(command[0], [str(word) for word in command])
    return subprocess.call(command)


def run(arguments: list[str]) -> int:
    wayland, x11 = os.environ.get("WAYLAND_DISPLAY"), os.environ.get("DISPLAY")
    screenshot = any(argument.partition("=")[0] == "--screenshot" for argument in arguments)
    if sys.platform == "linux" and screenshot and not (wayland or x11):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    set_up(developing=False, x11=os.environ.get("QT_QPA_PLATFORM", "xcb" if x11 and not wayland else "") == "xcb")
    return become([program("memory-inspector"), "demo", *arguments])


def test(arguments: list[str]) -> int:
    set_up(developing=True)
    os.chdir(ROOT)
    return become([program("python"), "-m", "pytest", "--numprocesses=auto", "--maxprocesses=8", *arguments])


def bench(arguments: list[str]) -> int:
    set_up(developing=True)
    os.chdir(ROOT)
    return become([program("python"), "-m", "benchmarks", *arguments])


def check(arguments: list[str]) -> int:
    if arguments:
        raise SetupError("`check` takes no arguments.")
    set_up(developing=True)
    python = program("python")
    steps: dict[str, Command] = {
        "ruff check": [program("ruff"), "check"],
        "ruff format": [program("ruff"), "format", "--check"],
        "mypy": [program("mypy")],
        "import rules": [program("lint-imports"), "--no-logo"],
    }
    if CORPUS_CHECK.exists():
        parts = ["files", "store", "writes", "infer"]
        steps["corpus"] = [python, "-m", "tests.support.postgres", python, CORPUS_CHECK, *parts, "--postgres", "{url}"]
    failed = []
    with tempfile.TemporaryDirectory() as home:
        os.environ["MEMORY_INSPECTOR_HOME"] = home
        for name, command in steps.items():
            say(f"== {name}")
            if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL):
                failed.append(name)
    say(f"Failed: {', '.join(failed)}." if failed else "All checks passed.")
    return 1 if failed else 0


def translate(arguments: list[str]) -> int:
    set_up(developing=True)
    for file in sorted((ROOT / "resources" / "translations").glob("*.ts")):
        # After the folder, -extensions is ignored, and every text would be dropped as obsolete.
        collect: Command = [program("pyside6-lupdate"), "-extensions", "py", ROOT / "inspector", "-no-obsolete"]
        if not succeeds([*collect, "-locations", "none", *arguments, "-ts", file]):
            return 1
        if not succeeds([program("pyside6-lrelease"), file]):
            return 1
    return 0


def pin(arguments: list[str]) -> int:
    """Resolve with uv, which unlike pip can answer for every Python version and system at once."""
    tools = STATE / "uv"
    uv = shutil.which("uv") or program("uv", tools)
    if not works([uv, "--version"]):
        ensure_environment(tools)
        say(f"Installing uv in {tools}")
        pip_install(tools, "uv")
    with tempfile.TemporaryDirectory() as scratch:
        wanted, pins = Path(scratch, "wanted.in"), Path(scratch, "pins.txt")
        wanted.write_text("\n".join(requirements(developing=True)), encoding="utf-8")
        pins.write_text(recorded(CONSTRAINTS), encoding="utf-8")  # uv keeps the pins that it finds here
        options = ["--universal", "--python-version=3.11", "--no-header", "--no-annotate", "--quiet"]
        if not succeeds([uv, "pip", "compile", wanted, "--output-file", pins, *options, *arguments]):
            raise SetupError(f"The dependencies could not be resolved, so {CONSTRAINTS.name} is unchanged.")
        CONSTRAINTS.write_text(f"# Written by `python3 dev.py pin`.\n{recorded(pins)}", encoding="utf-8")
    say(f"Wrote {CONSTRAINTS}")
    return 0


def main(arguments: list[str]) -> int:
    commands = {command.__name__: command for command in (run, test, check, bench, translate, pin)}
    if not arguments or arguments[0] not in commands:
        asked_for_help = arguments[:1] in (["-h"], ["--help"])
        print(__doc__, end="", file=sys.stdout if asked_for_help else sys.stderr)
        return 0 if asked_for_help else 2
    try:
        return commands[arguments[0]](arguments[1:])
    except (SetupError, OSError) as problem:
        say(str(problem))
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
