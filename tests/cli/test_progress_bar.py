"""Slow work shows a bar on a real terminal and takes it away, and none of it reaches a pipe."""

import codecs
import json
import queue
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import click
import pytest

import inspector
from inspector import Inspector
from inspector.cli import main, progress_bar
from inspector.cli.output import say
from inspector.model.progress import Progress, report
from tests.cleanup.stores import open_bench
from tests.support import embedders

pty = pytest.importorskip("pty")

BAR = "━"
ERASE_LINE, HIDE_CURSOR, SHOW_CURSOR = "\x1b[2K", "\x1b[?25l", "\x1b[?25h"
SOURCES = "checkpoints.sqlite store.sqlite workspace"
# Each command, and the method that does its slow work.
COMMANDS = {
    f"blame {SOURCES} --path /existing.txt": "blame",
    f"cat {SOURCES} --thread alice-1 --path /index.txt": "file",
    f"context {SOURCES} --thread alice-1": "context",
    f"check {SOURCES}": "check",
    f"diff {SOURCES} --thread alice-1 --to-thread bob-1": "diff",
    f"doctor {SOURCES}": "doctor",
    f"files {SOURCES} --thread alice-1": "files",
    f"history {SOURCES} --thread alice-1": "history",
    f"items {SOURCES}": "items",
    f"namespaces {SOURCES}": "namespaces",
    f"save {SOURCES}": "save",
    f"search {SOURCES} --text tea": "search",
    f"state {SOURCES} --thread alice-1": "state",
    f"storage {SOURCES}": "storage",
    f"threads {SOURCES}": "threads",
    f"users {SOURCES}": "users",
    f"activity {SOURCES}": "activity",
    f"who-can-see {SOURCES} --path /memories/prefs.md": "who_can_see",
    f"writes {SOURCES}": "writes",
    "project .": "project",
    "lab memory-saver": "lab",
    "run --script composite": "run",
    f"changes {SOURCES}": "changes",
    f"compare {SOURCES} --namespace users.bob --with-namespace users.alice": "compare",
    f"copy {SOURCES} --namespace users.bob --to-namespace archive --yes": "copy",
    f"delete-threads {SOURCES} --thread bob-1 --yes": "delete_threads",
    f"compact {SOURCES}": "compact",
    f"embed {SOURCES} --embedder {{embedder}}": "embed",
    f"recall {SOURCES} --query tea --embedder {{embedder}}": "recall",
    f"erase {SOURCES} --user bob --yes": "erase",
    f"export {SOURCES} --namespace users --to users.jsonl": "export",
    f"purge {SOURCES} --namespace users --all --yes": "purge",
    f"put {SOURCES} --namespace users --key /k --file workspace/existing.txt --yes": "put",
    f"rules {SOURCES}": "rules",
    f"undo {SOURCES} --id {{change}} --yes": "undo",
}


class Terminal:
    """It reads all the time, as a real one does: a pty that is full blocks whoever writes to it."""

    def __init__(self, screen, device):
        self.device = device
        self._arrived = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(screen,), daemon=True).start()

    def _listen(self, screen):
        decoder = codecs.getincrementaldecoder("utf-8")()
        with suppress(OSError), open(screen, "rb", buffering=0) as file:
            while data := file.read(65536):
                self._arrived.put(decoder.decode(data))

    def read(self):
        text = ""
        with suppress(queue.Empty):
            while True:
                text += self._arrived.get(timeout=0.03)
        return text

    def wait_for(self, text):
        seen, deadline = "", time.monotonic() + 20
        while text not in seen:
            assert time.monotonic() < deadline, seen
            seen += self.read()
        return seen


@pytest.fixture
def terminal(monkeypatch):
    for name, value in {"TERM": "xterm-256color", "COLUMNS": "100", "PYTHONUTF8": "1"}.items():
        monkeypatch.setenv(name, value)
    for name in ("NO_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(progress_bar, "_SECONDS_BEFORE_SHOWING", 0)
    screen, device = pty.openpty()
    with open(device, "w", encoding="utf-8") as file:
        yield Terminal(screen, file)


def test_a_source_that_is_slow_to_open_shows_a_bar_and_leaves_the_pipe_clean(terminal, corpus):
    path = corpus("composite").folder / "checkpoints.sqlite"
    command = [sys.executable, "-m", "inspector", "threads", str(path), "--json"]
    with closing(sqlite3.connect(path, isolation_level=None)) as agent:
        agent.execute("PRAGMA journal_mode=DELETE")
        agent.execute("BEGIN EXCLUSIVE")
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal.device)
        seen = terminal.wait_for(BAR)
    assert len(json.loads(process.communicate()[0])) == 3
    seen += terminal.read()
    assert "Opening the sources..." in seen
    assert seen.rindex(SHOW_CURSOR) > seen.rindex(HIDE_CURSOR)
    assert seen.endswith(ERASE_LINE)


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.split()[0])
def test_a_bar_shows_while_the_command_works(line, terminal, corpus, monkeypatch, capsys):
    monkeypatch.chdir(corpus("composite").folder)
    name = COMMANDS[line]
    if "{change}" in line:
        with inspector.open(*SOURCES.split()) as memory:
            line = line.format(change=memory.put("users", "/k", file="text").apply())
    if "{embedder}" in line:
        with open_bench("sqlite", Path(), index=embedders.index):
            line = line.format(embedder=embedders.embedder_in(Path(), "index"))
    method, waited = getattr(Inspector, name), []

    def slowly(*arguments, **options):
        terminal.read()
        waited.append(terminal.wait_for(BAR))
        return method(*arguments, **options)

    monkeypatch.setattr(Inspector, name, slowly)
    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(sys, "stderr", terminal.device)
        assert main([*line.split(), "--json"], standalone_mode=False) in (None, 0)
    printed = capsys.readouterr().out
    assert waited and printed and "\x1b" not in printed


def test_every_command_is_tried():
    tried = {line.split()[0] for line in COMMANDS}
    assert set(main.list_commands(click.Context(main))) - tried == {"demo", "open"}


def test_the_bar_counts_and_gives_way_to_a_warning(terminal, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal.device)
    with progress_bar.progress_bar("Starting..."):
        terminal.wait_for("Starting...")
        report(Progress("Reading [bold]", 1200, 3400))
        assert "Reading [bold]" in terminal.wait_for("1,200/3,400")
        say("Warning: mind this.")
        assert f"{ERASE_LINE}Warning: mind this.\r\n" in terminal.wait_for("mind this")
        terminal.wait_for(BAR)


def test_nothing_is_drawn_without_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(progress_bar, "_SECONDS_BEFORE_SHOWING", 0)
    monkeypatch.setenv("FORCE_COLOR", "1")
    with progress_bar.progress_bar("Working..."):
        time.sleep(0.3)
    assert capsys.readouterr() == ("", "")
