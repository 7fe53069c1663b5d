"""What an installed copy holds, and what it loads."""

import ast
import json
import os
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
QT = {"PySide6", "shiboken6", "qasync", "qtawesome"}
LANGGRAPH = {"deepagents", "langchain", "langchain_core", "langgraph", "langsmith"}
SLOW_TO_IMPORT = {"httpx", "keyring", "psycopg", "pygments", "rapidfuzz", "rich"}
SCRIPT = """
version = 1

[routes]
"/" = "state"
"/memories/" = "store:memories"

[[call]]
tool = "write_file"
args = { file_path = "/memories/note.md", content = "From a wheel." }
"""


def python(*arguments, cwd=ROOT, env=None):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def packages_loaded_by(code):
    report = "import atexit, sys; atexit.register(lambda: print('\\n', *sys.modules))\n"
    return {name.partition(".")[0] for name in python("-c", report + code).splitlines()[-1].split()}


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in paths}


@pytest.fixture(scope="module")
def unpacked_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    python("-m", "hatchling", "build", "--target=wheel", f"--directory={folder}")
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "unpacked")
    return folder / "unpacked"


@pytest.fixture
def installed(unpacked_wheel, tmp_path):
    """Runs the wheel's copy of the program, away from the clone."""
    env = os.environ | {"PYTHONPATH": str(unpacked_wheel)}
    imported = python("-c", "import inspector; print(inspector.__file__)", cwd=tmp_path, env=env)
    assert Path(imported.strip()).is_relative_to(unpacked_wheel)
    return lambda *arguments: python("-m", "inspector", *arguments, cwd=tmp_path, env=env)


def test_wheel_holds_the_code_the_resources_and_the_licence(unpacked_wheel):
    resources = {f"resources/{name}" for name in files_in(ROOT / "resources")}
    assert resources
    assert files_in(unpacked_wheel / "inspector") == files_in(ROOT / "inspector") | resources
    assert list(unpacked_wheel.glob("*.dist-info/licenses/LICENSE"))


def test_wheel_is_typed_and_knows_its_version(unpacked_wheel, tmp_path):
    assert (unpacked_wheel / "inspector" / "py.typed").is_file()
    env = os.environ | {"PYTHONPATH": str(unpacked_wheel)}
    version = python("-c", "import inspector; print(inspector.__version__)", cwd=tmp_path, env=env).strip()
    assert version == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_wheel_runs_a_script(installed, tmp_path):
    (tmp_path / "script.toml").write_text(SCRIPT)
    (write,) = json.loads(installed("run", "--script", "script.toml", "--json"))["writes"]
    assert (write["backend"], write["namespace"], write["key"]) == ("store", ["memories"], "/note.md")


def test_wheel_opens_the_demo(installed, tmp_path):
    installed("demo", "--screenshot", "demo.png")
    assert (tmp_path / "demo.png").read_bytes().startswith(b"\x89PNG")


def packages_imported_in(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_import_is_a_declared_dependency():
    """The tests run with the dev group installed, which users lack. The guest runs in the agent's environment."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    provided = {
        package
        for package, owners in packages_distributions().items()
        if declared & set(map(canonicalize_name, owners))
    }
    of_pywin32 = {"pywintypes", "win32file", "win32job", "winerror"} if "pywin32" in declared else set()
    host = (path for path in (ROOT / "inspector").rglob("*.py") if "guest" not in path.relative_to(ROOT).parts)
    imported = {package for path in host for package in packages_imported_in(path)}
    assert imported - provided - sys.stdlib_module_names - QT - {"inspector", "_typeshed"} <= of_pywin32


def test_core_loads_neither_qt_nor_langgraph():
    modules = (
        name.removesuffix(".py").replace("/", ".") for name in files_in(ROOT / "inspector") if name[-3:] == ".py"
    )
    core = [name.removesuffix(".__init__") for name in modules if not name.startswith(("ui.", "sandbox.guest."))]
    loaded = packages_loaded_by("\n".join(f"import inspector.{name}" for name in core if name != "__init__"))
    assert "inspector" in loaded
    assert not loaded & (QT | LANGGRAPH)


def test_listing_threads_loads_nothing_slow(corpus):
    arguments = ["memory-inspector", "threads", *corpus("composite").sources, "--json"]
    loaded = packages_loaded_by(f"sys.argv = {arguments!r}; from inspector.__main__ import main; sys.exit(main())")
    assert "sqlite3" in loaded
    assert not loaded & (QT | LANGGRAPH | SLOW_TO_IMPORT)


def test_qt_calls_keep_their_references_to_none():
    """PySide6 6.12.0 drops one with each call that returns nothing, until Python 3.11 aborts."""
    count = (
        "import sys; from PySide6.QtCore import QObject\n"
        "target = QObject(); target.setObjectName('warm'); before = sys.getrefcount(None)\n"
        "for _ in range(1000): target.setObjectName('name')\n"
        "print(before - sys.getrefcount(None))"
    )
    assert int(python("-c", count)) < 100
