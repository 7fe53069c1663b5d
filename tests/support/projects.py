"""A project folder as people have them, whose code leaves a mark if it is ever run."""

import json
import shutil

from tests.support.corpus import CORPUS
from tests.support.systems import PYTHON_IN_VENV

AGENT = """
from pathlib import Path
from deepagents.backends import FilesystemBackend

HERE = Path(__file__).resolve().parent.parent
(HERE / "code-was-run").touch()
backend = FilesystemBackend(root_dir=str(HERE / "agent files"), virtual_mode=True)
"""


def make_project(folder, env=""):
    files = {
        "langgraph.json": json.dumps({"graphs": {"researcher": "./src/agent.py:graph"}, "env": ".env"}),
        ".env": env,
        "src/agent.py": AGENT,
        "agent files/report.md": "# Report\n",
        ".venv/pyvenv.cfg": "",
        f".venv/{PYTHON_IN_VENV}": "",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    copies = {
        "data/saver.bin": "checkpoints.sqlite",
        "data/memories": "store.sqlite",
        ".venv/lib/sample.sqlite": "checkpoints.sqlite",
        "tests/fixtures/old.sqlite": "checkpoints.sqlite",
    }
    for name, original in copies.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CORPUS / "composite" / original, folder / name)
    return folder
