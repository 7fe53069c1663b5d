"""What `project` learns from a project's code and threads, none of which it runs."""

import json
import random
import shutil
from textwrap import dedent

import pytest

from inspector.api import run as runs
from inspector.model.errors import BadInputError
from inspector.settings.variables import Variables
from inspector.sources.cancellation import Cancellation
from inspector.sources.projects.discovery import discover
from inspector.sources.projects.files import ProjectFiles
from tests.support.agents import Agent, config, open_storage
from tests.support.corpus import CORPUS, fingerprint

DEEP = "from deepagents import create_deep_agent\n"
PLAIN = "from langgraph.graph import StateGraph\n"
SETTINGS = """
    from dataclasses import dataclass, field
    from pathlib import Path
    from pydantic import Field
    from pydantic_settings import BaseSettings

    BASE = Path(__file__).resolve().parent.parent
    FOLDERS = {"notes": BASE / "by-key"}

    class Settings(BaseSettings):
        plain: str = "plain"
        from_env: str = "unused"
        made: Path = Field(default_factory=lambda: BASE / "made")

        @property
        def derived(self):
            return Path(self.plain) / "derived"

    class Holder:
        def __init__(self, name="unused"):
            self.root = BASE / name

    def get_settings():
        return Settings()

    settings = get_settings()
"""


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text))
    return folder


def survey(folder, files):
    return discover(make(folder, files), Cancellation())


@pytest.mark.parametrize(
    ("code", "root"),
    [
        ("FilesystemBackend('./out')", "out"),
        ("deepagents.LocalShellBackend(root_dir=os.path.join(os.path.dirname(__file__), 'w'))", "src/w"),
        ("W: Path = Path(__file__).parents[1] / 'a' / 'b'\nFilesystemBackend(root_dir=W.resolve())", "a/b"),
        ("FilesystemBackend(root_dir=os.getenv('ROOT', 'fallback'))", "fallback"),
        ("FilesystemBackend(root_dir=os.environ['FROM_ENV'])", "set"),
        ("W = 'old'\nW = 'new'\nW /= 'er'\nFilesystemBackend(W)", "new/er"),
        ("from deepagents.backends import FilesystemBackend as Disk\nDisk('out')", "out"),
        ("from .config import BASE as B\nFilesystemBackend(f'{B}/x' + 'y')", "xy"),
        ("from src import config\nFilesystemBackend(config.FOLDERS['notes'])", "by-key"),
        ("import src.config\nFilesystemBackend(src.config.settings.plain)", "plain"),
        ("from config import *\nFilesystemBackend(settings.made)", "made"),
        ("from config import settings\nFilesystemBackend(settings.from_env)", "set"),
        ("from config import Settings\ndef f(s: Settings):\n FilesystemBackend(s.derived)", "plain/derived"),
        ("from config import Holder\nFilesystemBackend(Holder('given').root)", "given"),
        ("def f(root='unused'):\n FilesystemBackend(root)\nf('passed')", "passed"),
        ("root = 'other'\ndef f(root):\n FilesystemBackend(root)", None),
        ("def f():\n root = 'other'\ndef g():\n FilesystemBackend(root)", None),
        ("def f(root='unused'):\n FilesystemBackend(root)\nf(input())", None),
        ("A = B / A\nB = A / B\nFilesystemBackend(root_dir=A)", None),
        ("def f():\n return f() + f()\nFilesystemBackend(f())", None),
        ("from agent import A\nFilesystemBackend(A)", None),
        ("FilesystemBackend(root_dir=settings.folder)", None),
        ("FilesystemBackend(**options)", None),
        ("FilesystemBackend(", None),
    ],
)
def test_workspace_roots_are_followed_through_the_code(tmp_path, code, root):
    make(tmp_path, {"src/agent.py": code, "src/config.py": SETTINGS, ".env": "FROM_ENV=set"})
    found = [tmp_path / mention.text for mention in ProjectFiles(tmp_path, Cancellation()).code.disk_roots()]
    assert found == ([tmp_path / root] if root else [])


@pytest.mark.parametrize(
    ("files", "agents", "programs"),
    [
        ({"a.py": DEEP + "bot = create_deep_agent().with_config({})"}, ["a.py:bot"], []),
        ({"a.py": "from deepagents import create_deep_agent as make\nbot = make()"}, ["a.py:bot"], []),
        ({"a.py": PLAIN + "b = StateGraph(S).add_node(f)\ng = b.compile()"}, ["a.py:g"], []),
        ({"a.py": "@entrypoint()\ndef flow(x): pass"}, ["a.py:flow"], []),
        ({"a.py": DEEP + "try:\n bot = create_deep_agent()\nexcept OSError:\n bot = None"}, ["a.py:bot"], []),
        ({"a.py": "import re, jinja\nA = re.compile('x')\nB = jinja.env.compile('x')  # StateGraph"}, [], []),
        ({"a.py": "from crew import create_agent\nbot = create_agent()"}, [], []),
        ({"a.py": "def create_agent(): return 1\nbot = create_agent()"}, [], []),
        ({"tests/a.py": DEEP + "bot = create_deep_agent()"}, [], []),
        ({"p/f.py": DEEP + "def make(): return create_deep_agent()"}, ["p/f.py:make"], []),
        ({"a.py": DEEP + "async def make():\n yield create_deep_agent(), 1"}, ["a.py:make"], []),
        ({"a.py": DEEP + "class Bot:\n def __init__(self): self.graph = create_deep_agent()"}, ["a.py:Bot"], []),
        (
            {"p/f.py": DEEP + "def make(): return create_deep_agent()", "app.py": "from p.f import make\nbot = make()"},
            ["app.py:bot"],
            [],
        ),
        (
            {"a.py": PLAIN + "part = StateGraph(S).compile()", "z.py": DEEP + "def make(): return create_deep_agent()"},
            ["z.py:make", "a.py:part"],
            [],
        ),
        ({"a.py": DEEP + "def main():\n create_deep_agent().invoke({})\nmain()"}, [], ["a.py"]),
        ({"a.py": DEEP + "if __name__ == '__main__':\n bot = create_deep_agent()\n bot.stream({})"}, [], ["a.py"]),
        (
            {"a.py": DEEP + "bot = create_deep_agent()", "run.py": "from a import bot\nprint(bot.invoke({}))"},
            ["a.py:bot"],
            ["run.py"],
        ),
        ({"a.py": "import requests\nrequests.stream('x')"}, [], []),
    ],
)
def test_agents_and_programs_are_told_from_other_code(tmp_path, files, agents, programs):
    project = survey(tmp_path, files)
    assert [graph.agent for graph in project.graphs] == [str(tmp_path / it) for it in agents]
    assert list(project.programs) == [str(tmp_path / it) for it in programs]


def test_run_takes_a_folder_with_no_langgraph_json(tmp_path):
    make(tmp_path, {f"bots/{name}.py": DEEP + "bot = create_deep_agent()" for name in "ab"})
    with pytest.raises(BadInputError, match=r"one of bots\.a\.bot, bots\.b\.bot"):
        runs.find_agent(None, str(tmp_path))
    agent = runs.find_agent(None, f"{tmp_path}:bots.b.bot")
    assert (agent.target, agent.attribute, agent.project) == (str(tmp_path / "bots/b.py"), "bot", str(tmp_path))


def test_run_points_a_tutorial_to_recording(tmp_path):
    make(tmp_path, {"a.py": DEEP + "def main():\n create_deep_agent().invoke({})\nmain()"})
    with pytest.raises(BadInputError, match="--program"):
        runs.find_agent(None, str(tmp_path / "a.py"))


def test_databases_that_the_code_names_are_offered_unticked_and_without_passwords(tmp_path):
    shutil.copy(CORPUS / "composite/checkpoints.sqlite", tmp_path / "steps.db")
    code = """
        import sqlite3
        from langgraph.store.postgres import PostgresStore
        from config import HOST, STEPS

        sqlite3.connect(STEPS), sqlite3.connect(":memory:"), sqlite3.connect("../missing.db")
        PostgresStore.from_conn_string(f"postgresql://me:hunter2@{HOST}/memory")
    """
    project = survey(tmp_path / "app", {"a.py": code, "config.py": "HOST, STEPS = 'db.invalid', '../steps.db'"})
    assert [(it.source, it.chosen) for it in project.offers if it.kind != "workspace"] == [
        (str(tmp_path / "steps.db"), False),
        ("postgresql://me@db.invalid/memory", False),
    ]
    assert "hunter2" not in repr(project)


def test_a_url_in_the_inline_env_is_offered_by_its_variable(tmp_path):
    url = "postgresql://me:hunter2@db.invalid/memory"
    code = "import os, psycopg\npsycopg.connect(os.environ['DB'])"
    project = survey(tmp_path, {"langgraph.json": json.dumps({"env": {"DB": url}}), ".env": "A=b", "a.py": code})
    assert [(it.source, it.reason) for it in project.offers if it.kind == "url"] == [("env:DB", "DB in langgraph.json")]
    assert "hunter2" not in repr(project)
    assert (Variables(project.env_file).locate("env:DB").text, Variables(project.env_file).get("A")) == (url, "b")


@pytest.mark.parametrize("inside", [True, False])
def test_the_folder_that_threads_ran_in_is_ticked_only_inside_the_project(tmp_path, inside):
    folder = tmp_path / ("app/ran" if inside else "ran")
    folder.mkdir(parents=True)
    with open_storage("sqlite", tmp_path / "app/data") as storage:
        for thread, cwd in (("a", folder), ("b", folder / "gone")):
            agent = Agent(storage)
            agent.model.teach("Hello", ())
            agent.graph.invoke({"messages": [("user", "Hello")]}, config(thread) | {"metadata": {"cwd": str(cwd)}})
    before = fingerprint([tmp_path])
    offers = survey(tmp_path / "app", {}).offers
    assert [(it.source, it.chosen) for it in offers if "cwd" in it.reason] == [(f"disk:{folder}", inside)]
    assert fingerprint([tmp_path]) == before


def test_classes_that_inherit_from_each_other_have_no_known_members(tmp_path):
    files = {
        "a.py": "from b import B\nclass A(B): pass\nFilesystemBackend(A().root)",
        "b.py": "from a import A\nclass B(A): pass",
    }
    assert not list(ProjectFiles(make(tmp_path, files), Cancellation()).code.disk_roots())


def test_any_mix_of_statements_is_read_without_an_error(tmp_path):
    lines = [
        "A = B", "B = A / C", "from m1 import *", "from m0 import A, C", "from . import m2", "from ... import A",
        "class C(C):\n A = B\n def __init__(self, A=A): self.B = self.B / A", "def B(A, *, C=C): return B(C.A)",
        "A, C = C(), B()", "A = create_deep_agent()", "B = StateGraph(A).compile", "FilesystemBackend(A.B)",
        "C = {**A, 'a': B}['a']", "sqlite3.connect(C(A).B)", "B().invoke(A)", "A = (B,)[3]", "with B() as A: pass",
    ]  # fmt: skip
    for seed in range(60):
        chance = random.Random(seed)
        files = {f"m{number}.py": "\n".join(chance.choices(lines, k=8)) for number in range(3)}
        project = survey(tmp_path, files)
        assert all(graph.agent.startswith(str(tmp_path / "m")) for graph in project.graphs)
