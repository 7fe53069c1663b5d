#!/usr/bin/env python3
"""Set up and run Memory Inspector from a clone. Needs only Python 3.11 or later.

    python3 dev.py run [ARGS]     open the demo; ARGS go to `memory-inspector demo`
    python3 dev.py test [ARGS]    run the tests in parallel; ARGS go to pytest
    python3 dev.py check          formatting, lint, types and import rules
    python3 dev.py platforms      types and wheels for Windows, macOS and Linux, and the GitHub workflow
    python3 dev.py wine [ARGS]    run the tests that need no server in a Windows Python, under Wine
    python3 dev.py wayland [ARGS] run the window's tests on a headless Weston
    python3 dev.py bench [ARGS]   run the benchmarks; ARGS go to `python -m benchmarks`
    python3 dev.py translate      collect the window's texts into resources/translations, and compile them
    python3 dev.py pin [ARGS]     rewrite constraints.txt; --upgrade moves the existing pins too

Each command first installs whatever it lacks, and asks before it uses sudo.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036 - say so before an import fails
    sys.exit("Memory Inspector needs Python 3.11 or later, and this is Python " + sys.version.split()[0] + ".")

import os
import subprocess
import tempfile
from pathlib import Path

from devtools import on_weston, under_wine, wheels
from devtools.python_packages import CONSTRAINTS, ensure_packages, ensure_uv, requirements
from devtools.steps import ROOT, Command, SetupError, program, recorded, say, succeeds, works
from devtools.system_packages import ensure_system, system_needs

CORPUS_CHECK = ROOT.parent / "shared" / "tools" / "check_corpus.py"
TEST_SERVERS = {"PostgreSQL": "tests.support.postgres", "MongoDB": "tests.support.mongodb"}
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=8")


def set_up(*, developing: bool, display: str = "") -> None:
    ensure_system(system_needs(display=display, developing=developing))
    ensure_packages(developing=developing)
    # As pip does for an installed copy. Otherwise PYTHONDONTWRITEBYTECODE would slow every start.
    works([program("python"), "-m", "compileall", "-q", ROOT / "inspector"])
    os.environ["PATH"] = os.pathsep.join([str(program("python").parent), os.environ.get("PATH", os.defpath)])


def set_up_servers() -> None:
    """On Windows the tests that need one are skipped."""
    for server, module in TEST_SERVERS.items() if os.name != "nt" else ():
        if not succeeds([program("python"), "-m", module]):
            raise SetupError(f"{server} could not be installed from conda-forge. Check the network and try again.")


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
    plugin = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if wayland else "xcb" if x11 else "")
    set_up(developing=False, display=plugin.partition(";")[0].partition("-")[0])
    return become([program("memory-inspector"), "demo", *arguments])


def test(arguments: list[str]) -> int:
    set_up(developing=True)
    set_up_servers()
    os.chdir(ROOT)
    return become([program("python"), "-m", "pytest", *IN_PARALLEL, *arguments])


def wine(arguments: list[str]) -> int:
    ensure_system(under_wine.system_needs())
    set_up(developing=True)
    under_wine.set_up()
    return under_wine.pytest([*IN_PARALLEL, *arguments])


def wayland(arguments: list[str]) -> int:
    ensure_system(on_weston.system_needs())
    set_up(developing=True, display="wayland")
    set_up_servers()
    with on_weston.display() as variables:
        command: Command = [program("python"), "-m", "pytest", "-o", "testpaths=tests/ui", *IN_PARALLEL, *arguments]
        return subprocess.call(command, cwd=ROOT, env=variables)


def bench(arguments: list[str]) -> int:
    set_up(developing=True)
    set_up_servers()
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
        set_up_servers()
        parts = ["files", "store", "writes", "infer"]
        steps["corpus"] = [python, "-m", "tests.support.postgres", python, CORPUS_CHECK, *parts, "--postgres", "{url}"]
    return run_checks(steps)


def platforms(arguments: list[str]) -> int:
    if arguments:
        raise SetupError("`platforms` takes no arguments.")
    set_up(developing=True)
    python, steps = program("python"), wheels.checks()
    for system in ("win32", "darwin"):
        steps[f"mypy for {system}"] = [program("mypy"), f"--platform={system}", f"--cache-dir=.mypy_cache/{system}"]
    steps["actionlint"] = [python, "-m", "tests.support.programs", "actionlint", *ROOT.glob(".github/workflows/*")]
    return run_checks(steps)


def run_checks(steps: dict[str, Command]) -> int:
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
    uv = ensure_uv()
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
    commands = {
        command.__name__: command for command in (run, test, check, platforms, wine, wayland, bench, translate, pin)
    }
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
