"""The manual agrees with the program."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_command_line_page_matches_help():
    reference = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))
    assert text(reference["PAGE"]) == reference["page"](), "Run python docs/make_reference.py."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page))
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links]
    assert not [(to, anchor) for to, anchor in targets if not to.exists() or (anchor and anchor not in anchors(to))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_use_options_that_exist(page, cli):
    for command, rest in re.findall(r"^(?:\$ )?memory-inspector ([a-z][a-z-]*) ([^#\n]*)", text(page), re.MULTILINE):
        assert set(re.findall(r"--[a-z-]+", rest)) <= set(re.findall(r"--[a-z-]+", cli(command, "--help").stdout))


def test_the_readme_lists_every_page():
    assert not [page.name for page in PAGES[1:] if f"docs/{page.name}" not in text(PAGES[0])]


def test_the_architecture_page_names_files_that_exist():
    named = re.findall(
        r"`((?:model|formats|sources|analysis|api|ui|cli)/[\w/.]*)`", text(ROOT / "docs/architecture.md")
    )
    assert named and not [name for name in named if not (ROOT / "inspector" / name).exists()]
