"""Every text can be translated, and is."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path
from string import Formatter
from xml.etree import ElementTree

import pytest

from inspector.model.errors import InspectorError
from inspector.settings.folders import resource
from inspector.ui.language import ENGLISH, LANGUAGES, choose_language, install_language, restart_notice
from tests.support.agents import Agent, write
from tests.support.systems import not_on_wine
from tests.support.window import WindowDriver

SOURCE = Path(__file__).parents[2] / "inspector"
TRANSLATED = [language for language in LANGUAGES if language != ENGLISH]


def qt_tool(name, *arguments):
    subprocess.run([Path(sys.executable).with_name(f"pyside6-{name}"), *arguments], check=True, capture_output=True)


def messages(file):
    return {
        (context.findtext("name"), message.findtext("source")): message.findtext("translation")
        for context in ElementTree.parse(file).iter("context")
        for message in context.iter("message")
    }


def fields(text):
    try:
        return sorted((name, spec, conversion or "") for _, name, spec, conversion in Formatter().parse(text) if name)
    except ValueError:
        return re.findall(r"[{}]", text)


@not_on_wine("Qt's tools, as it is set up here")
@pytest.mark.parametrize("language", TRANSLATED)
def test_every_text_is_translated_and_compiled(language, tmp_path):
    shipped = resource("translations", f"{language}.ts")
    fresh = shutil.copy(shipped, tmp_path)
    qt_tool("lupdate", "-extensions", "py", SOURCE, "-no-obsolete", "-locations", "none", "-ts", fresh)
    translations = messages(shipped)
    assert ("MainWindow", "&File") in messages(fresh), "lupdate read no Python."
    assert not [text for text in messages(fresh) if not translations.get(text)], "Run python3 dev.py translate."
    assert not [source for (_, source), translated in translations.items() if fields(source) != fields(translated)]
    qt_tool("lrelease", shipped, "-qm", tmp_path / "fresh.qm")
    assert (tmp_path / "fresh.qm").read_bytes() == shipped.with_suffix(".qm").read_bytes()


def test_no_text_is_hidden_from_lupdate():
    def translations(node):
        calls = (found for found in ast.walk(node) if isinstance(found, ast.Call) and found.args)
        return [call for call in calls if re.fullmatch(r"(.+\.)?tr|QCoreApplication.translate", ast.unparse(call.func))]

    def is_plain(call):
        # lupdate files `shell.tr(...)` under the variable's name, where Qt never looks.
        known = ast.unparse(call.func) in ("tr", "self.tr", "QCoreApplication.translate")
        return known and all(isinstance(argument, ast.Constant) for argument in call.args)

    hidden = []
    for path in SOURCE.rglob("*.py"):
        tree = ast.parse(path.read_bytes())
        strings = [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
        computed = [call for call in translations(tree) if not is_plain(call)]
        hidden += (f"{path}:{call.lineno}" for call in computed + [it for text in strings for it in translations(text)])
    assert not hidden


def test_the_window_and_its_workers_speak_chinese(qt_loop, sqlite_storage, tmp_path):
    Agent(sqlite_storage).run(write("/memories/a.md", "a"))
    choose_language("zh_CN")
    window = WindowDriver(qt_loop)
    try:
        window.open(*sqlite_storage.sources)
        assert "线程" in window.text() and "Filter" not in window.text()
        with pytest.raises(InspectorError, match=r"[\u4e00-\u9fff]"):
            window.open(tmp_path / "missing.sqlite")
    finally:
        window.close()
        choose_language(ENGLISH)
        install_language()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems don't take the language from the environment")
@pytest.mark.parametrize(("system", "spoken"), [("zh_CN", "zh_CN"), ("zh_SG", "zh_CN"), ("de_DE", "None")])
def test_the_language_follows_the_system(system, spoken, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL"):
        monkeypatch.setenv(name, system)
    program = "from PySide6.QtCore import *; from inspector.ui.language import *; a = QCoreApplication([]); "
    done = subprocess.run([sys.executable, "-c", program + "print(install_language())"], capture_output=True, text=True)
    assert done.stdout.strip() == spoken


def test_the_notice_of_a_new_language_is_in_that_language():
    choose_language("zh_CN")
    assert "语言" in restart_notice()
    choose_language(ENGLISH)
    assert restart_notice().startswith("The language changes")
