"""The manual agrees with the program."""

import re
import runpy
import shutil
from contextlib import ExitStack

import pytest

from inspector.api.demo import write_demo
from tests.support.manual import PAGES, ROOT, blocks, run_examples


def name(page):
    return page.relative_to(ROOT).as_posix()


def text(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"^```.*?^```", "", text(page), flags=re.M | re.S), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "demo"
    write_demo(folder)
    return folder


@pytest.fixture
def servers(request, page, tmp_path, monkeypatch):
    """Those that the page's examples name, each with a thread and a memory."""
    from tests.support.agents import Agent, open_storage, write

    examples = "".join(code for _, code in blocks(page))
    with ExitStack() as stack:
        for variable, kind in (("DATABASE_URL", "postgres"), ("MONGODB_URL", "mongodb"), ("REDIS_URL", "redis")):
            if variable not in examples:
                continue
            if kind == "redis":
                from tests.support.redis import redis_database

                storage = stack.enter_context(redis_database()).storage(tmp_path)
            else:
                storage = stack.enter_context(open_storage(kind, tmp_path, request.getfixturevalue(f"{kind}_url")))
            Agent(storage).run(write("/memories/a.md", "Likes tea"))
            monkeypatch.setenv(variable, storage.store_source)
            if kind == "postgres":
                monkeypatch.setenv("PGPASSWORD", request.getfixturevalue("postgres_server").password)
        if "$SERVER_URL" in examples:
            monkeypatch.setenv("SERVER_URL", request.getfixturevalue("agent_server").url)
            monkeypatch.setenv("LANGSMITH_API_KEY", "none")
            monkeypatch.setenv("TOKEN", "none")
        yield


@pytest.mark.parametrize(
    "page", [it for it in PAGES if {"sh", "console", "python"} & dict(blocks(it)).keys()], ids=name
)
def test_the_examples_run(page, demo, servers, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(demo, tmp_path / "reader"))
    assert run_examples(page) or page.name == "places.md"  # whose agent other pages run


def test_the_command_line_page_matches_help():
    reference = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))
    assert text(reference["PAGE"]) == reference["page"](), "Run python docs/make_reference.py."


def test_links_lead_somewhere():
    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page))]
    targets = [(name(page), page.parent / to if to else page, anchor) for page, to, anchor in links]
    assert not [it for it in targets if not it[1].exists() or (it[2] and it[2] not in anchors(it[1]))]


def test_commands_within_sentences_use_options_that_exist(cli):
    for command, rest in {it for page in PAGES for it in re.findall(r"`memory-inspector ([a-z-]+) (.*?)`", text(page))}:
        helped = cli("open" if command.startswith("-") else command, "--help").stdout
        assert set(re.findall(r"--[a-z-]+", f"{command} {rest}")) <= set(re.findall(r"--[a-z-]+", helped))


def test_the_readme_lists_every_page():
    assert [name(page) for page in PAGES if f"({name(page)}" not in text(ROOT / "README.md")] == ["README.md"]


def test_the_architecture_page_names_files_that_exist():
    page = text(ROOT / "docs/architecture.md")
    named = re.findall(r"`((?:model|formats|sources|analysis|api|ui|cli|sandbox)/[\w/.]*)`", page)
    assert named and not [it for it in named if not (ROOT / "inspector" / it).exists()]
