"""A Windows Python with the pinned Windows wheels, run by Wine. Wine isn't Windows, but it takes the same branches."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from devtools.python_packages import CONSTRAINTS, ensure_uv, requirements
from devtools.steps import ROOT, STATE, Command, SetupError, program, recorded, say, succeeds
from devtools.system_packages import Need

HOME = STATE / "wine"
PYTHON = HOME / "python"
PREFIX = HOME / "prefix"

# Python 3.12 calls functions that Wine 8 lacks. Qt takes ICU from Windows, and Wine has none.
_VERSION, _ICU = "3.11", 78
_LINKER, _READER = "x86_64-w64-mingw32-ld", "x86_64-w64-mingw32-objdump"
_FONTS = ("DejaVu Sans", "DejaVu Sans:bold", "DejaVu Sans Mono", ":lang=zh-cn")


def system_needs() -> list[Need]:
    if sys.platform != "linux" or os.uname().machine != "x86_64":
        raise SetupError("`wine` needs Linux on x86-64. On Windows itself, run `python dev.py test`.")
    needs = {
        "wine": [Need("Wine", "wine", "wine"), Need("Wine", "wine64", "wine-core")],
        _LINKER: [Need("a linker for Windows", "binutils-mingw-w64-x86-64", "mingw64-binutils")],
        "fc-match": [Need("fontconfig", "fontconfig", "fontconfig")],
    }
    return [need for name, packages in needs.items() if not shutil.which(name) for need in packages]


def set_up() -> None:
    stamp = HOME / "dev-stamp"
    asked = recorded(ROOT / "pyproject.toml"), recorded(CONSTRAINTS), str(ROOT)
    fingerprint = hashlib.sha256(repr(asked).encode()).hexdigest()
    if recorded(stamp) == fingerprint:
        return
    say(f"Installing a Windows Python, its packages and a Wine prefix in {HOME}")
    conda: Command = [program("python"), "-m", "tests.support.programs", "--windows", PYTHON]
    if not (PYTHON / "icuuc.dll").exists():
        _step("Python", [*conda, f"python {_VERSION}.*", f"icu {_ICU}.*"])
        _add_missing_libraries()
    version = next((PYTHON / "conda-meta").glob(f"python-{_VERSION}.*.json")).name.split("-")[1]
    target = [f"--python-version={version}", "--python-platform=x86_64-pc-windows-msvc", "--only-binary=:all:"]
    install: Command = [ensure_uv(), "pip", "install", "--quiet", "--python", program("python"), *target]
    wanted = ["--constraint", CONSTRAINTS.name, "pip", *requirements(developing=True)]
    _step("The wheels", [*install, "--target", PYTHON / "Lib" / "site-packages", *wanted])
    with _wineserver():
        editable = ["install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--editable", "."]
        if _wine("winecfg", "-v", "win10") or _wine(PYTHON / "python.exe", "-m", "pip", *editable):
            raise SetupError(f"Wine failed, for the reason above. Delete {HOME} and try again.")
    _add_fonts()
    stamp.write_text(fingerprint, encoding="utf-8")


def pytest(arguments: list[str]) -> int:
    with _wineserver():
        return _wine(PYTHON / "python.exe", "-m", "pytest", "-o", "cache_dir=.dev/wine/pytest", *arguments)


def _step(what: str, command: Command) -> None:
    if not succeeds(command):
        raise SetupError(f"{what} for Wine could not be installed, for the reason above.")


def _add_missing_libraries() -> None:
    """Two DLLs of Windows that Wine 8 lacks, for wheels made with Rust and for Qt. Each only forwards its calls."""
    for part in ("uc", "dt"):
        shutil.copy(PYTHON / "Library" / "bin" / f"icu{part}{_ICU}.dll", PYTHON)
    exports = subprocess.run([_READER, "-p", PYTHON / f"icuuc{_ICU}.dll"], capture_output=True, text=True).stdout
    converters = re.findall(rf"(ucnv_\w+)_{_ICU}$", exports, re.MULTILINE | re.IGNORECASE)
    for name, forwarded in {
        "bcryptprimitives": ["ProcessPrng=advapi32.SystemFunction036"],
        "icuuc": [f"{function}=icuuc{_ICU}.{function}_{_ICU}" for function in converters],
    }.items():
        definition = PYTHON / f"{name}.def"
        definition.write_text("\n".join(["EXPORTS", *forwarded, ""]), encoding="ascii")
        _step(f"{name}.dll", [_LINKER, "--shared", "-e", "0", definition, "-o", PYTHON / f"{name}.dll"])


def _add_fonts() -> None:
    """Offscreen, Qt reads the fonts of one folder, and a new prefix has none there."""
    for pattern in _FONTS:
        file = subprocess.run(["fc-match", "--format=%{file}", pattern], capture_output=True, text=True).stdout
        if file:
            shutil.copy(file, PREFIX / "drive_c" / "windows" / "Fonts")


def _variables() -> dict[str, str]:
    unwanted = ("PYTHON", "VIRTUAL_ENV", "CONDA_", "PIP_", "DISPLAY", "WAYLAND_DISPLAY", "SSL_CERT_", "TMPDIR")
    return {name: value for name, value in os.environ.items() if not name.startswith(unwanted)} | {
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # No debugger waits after a crash, nothing is offered for download, and the desktop's menus are left alone.
        # The C library that comes with Python is Microsoft's own, and has functions for NumPy that Wine's lacks.
        "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml,winemenubuilder.exe=d;ucrtbase=n,b",
        "LC_ALL": "C.UTF-8",  # how Wine spells the names of files
        # Bytecode names its source by a Windows path, so the clone's own is kept apart.
        "PYTHONPYCACHEPREFIX": "Z:" + str(HOME / "bytecode").replace("/", "\\"),
    }


@contextmanager
def _wineserver() -> Iterator[None]:
    """Ends what is left in this prefix, and in no other."""
    try:
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], env=_variables(), capture_output=True)


def _wine(*command: str | Path) -> int:
    """Python under Wine can't start on a file or a closed stream, so all three are pipes."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["wine", *command], cwd=ROOT, env=_variables(), bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.close()
        while output := process.stdout.read(1 << 16):
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return process.returncode
