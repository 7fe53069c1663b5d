"""docs/python-api.md is complete and true, and the library does all that the commands do."""

import doctest
import inspect
import re
from pathlib import Path

import click
import pytest

import inspector
from inspector.api.running import RunOptions
from inspector.cli import main
from inspector.formats.json_forms import FORMS

MANUAL = (Path(__file__).parents[2] / "docs/python-api.md").read_text(encoding="utf-8")
SECTIONS = {section.partition("\n")[0]: section for section in MANUAL.split("\n## ") if "```pycon" in section}
EXAMPLES = "".join(example.source for example in doctest.DocTestParser().get_examples(MANUAL))
METHODS = [name for name, _ in inspect.getmembers(inspector.Inspector, inspect.isfunction) if not name.startswith("_")]
OPEN_THE_WINDOW = {"open", "demo"}
NAMED_OTHERWISE = {"cat": "file"}


@pytest.mark.parametrize("heading", SECTIONS)
def test_the_examples_print_what_they_show(heading, corpus, monkeypatch):
    monkeypatch.chdir(corpus("composite").folder)
    report = []
    with inspector.open("checkpoints.sqlite", "store.sqlite", "workspace") as memory:
        names = {"inspector": inspector, "memory": memory}
        examples = doctest.DocTestParser().get_doctest(SECTIONS[heading], names, heading, None, 0)
        failed, tried = doctest.DocTestRunner(verbose=False).run(examples, out=report.append)
    assert tried and not failed, "".join(report)


def test_every_method_has_an_example():
    on_the_demo = "".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))  # tests/test_docs.py runs these
    assert [name for name in METHODS if f".{name}(" not in EXAMPLES + on_the_demo] == ["close"]


def test_the_manual_names_everything_public():
    assert not [name for name in inspector.__all__ if not re.search(rf"(`|inspector\.){name}\b", MANUAL)]


@pytest.mark.parametrize("method", METHODS)
def test_the_manual_names_every_argument(method):
    (row,) = [line for line in MANUAL.splitlines() if line.startswith(f"| `{method}(")] or [""]
    arguments = list(inspect.signature(getattr(inspector.Inspector, method)).parameters)[1:]
    assert not [name for name in arguments if name not in row]


def test_the_manual_names_every_option_of_a_run():
    assert not [name for name in RunOptions.__annotations__ if f"`{name}`" not in SECTIONS["Run an agent"]]


def test_every_json_form_is_of_a_class_that_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(inspector.__file__).parent.rglob("*.py"))
    assert not [name for name in FORMS if len(re.findall(rf"^class {name}\b", source, re.MULTILINE)) != 1]


def test_every_command_has_a_method():
    commands = set(main.list_commands(click.Context(main))) - OPEN_THE_WINDOW
    assert not {NAMED_OTHERWISE.get(name, name.replace("-", "_")) for name in commands} - set(METHODS)
