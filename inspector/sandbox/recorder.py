"""Records a whole program: runs it once as `python FILE` would, and tells what it prints and writes."""

import os
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from inspector.model.errors import CancelledError, InspectorError
from inspector.model.language import tr
from inspector.model.overlay import Overlay
from inspector.model.progress import report, track
from inspector.model.run.events import Failed, Finished, InputWanted, Kept, Notice, Printed, RunEvent, Started
from inspector.model.run.request import Program
from inspector.sandbox.host import failures, keeping, launching
from inspector.sandbox.host.failures import unusable
from inspector.sandbox.host.program_process import JournalReader
from inspector.sandbox.isolation import environment
from inspector.sandbox.isolation.disk import Disk
from inspector.sandbox.isolation.gateway import Gateway
from inspector.sandbox.isolation.postgres_view import PostgresViews
from inspector.sandbox.observing.changes import RunChanges
from inspector.sandbox.observing.program_observer import ProgramObserver
from inspector.sandbox.planning import programs
from inspector.sandbox.planning.plan import RunPlan
from inspector.sandbox.protocol import Packet
from inspector.sources.opened import Sources
from inspector.system.scratch import scratch_folder

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.002, 0.04
_SECONDS_BETWEEN_LOOKS = 1
_SHARE_SPENT_LOOKING = 0.01
_MOST_NOTICES = 50


class ProgramRun:
    def __init__(
        self, run_id: int, sources: Sources, plan: RunPlan, program: Program, stop: threading.Event | None
    ) -> None:
        self.id, self.stop = run_id, stop or threading.Event()
        self._sources, self._plan, self._program = sources, plan, program
        self._changes = RunChanges()
        self._typed: list[str | None] = [] if program.input is None else [program.input]
        self._observer: ProgramObserver | None = None
        self._crash: Packet | None = None
        self._looks_wanted: list[Packet] = []
        self._pause = _SHORTEST_PAUSE
        self._notices: list[str] = []
        self._noticed: set[Notice] = set()
        if not plan.request.stay_alive:
            self._typed.append(None)

    def type(self, text: str | None) -> None:
        self._typed.append(text)

    def overlay(self, thread_id: str | None) -> Overlay:
        return self._changes.overlay(thread_id or (self._observer.thread if self._observer else ""))

    def events(self) -> Generator[RunEvent, None, None]:
        keep_in = self._plan.request.keep_in
        folder = keeping.make_folder(keep_in) if keep_in else None
        yield Started(self.id, self._plan.isolation, "")
        status, failed = None, False
        try:
            with ExitStack() as ending:
                self._start(ending, folder)
                for event in self._watch():
                    failed |= isinstance(event, Failed)
                    if self._is_news(event):
                        yield event
                status = None if self.stop.is_set() else self._process.end()
            if folder:
                yield Kept(str(folder))
        except CancelledError:
            raise
        except (InspectorError, OSError) as error:
            failed = True
            yield Failed(unusable(error) if isinstance(error, OSError) else str(error))
        yield Finished(failed, 0, status)

    def _start(self, ending: ExitStack, keep_in: Path | None) -> None:
        plan, program, agent = self._plan, self._program, self._plan.request.agent
        assert agent is not None and program.folder is not None
        scratch = ending.enter_context(scratch_folder())
        (private := scratch / "private").mkdir()
        workspaces = [*(workspace.root for workspace in self._sources.workspaces), *program.other_folders]
        self._disk = disk = Disk(scratch, plan.isolation, workspaces)
        named = list(programs.named_paths(program))
        own = {agent.project, *(() if programs.is_too_broad(program.folder) else [program.folder])}
        disk.prepare({*own, *workspaces, *filter(os.path.isdir, named)}, hide_env=not plan.request.allow_env_files)
        disk.make_folder(program.folder)
        disk.roots |= {*own, *filter(os.path.isdir, named)}
        for path in filter(os.path.isfile, named):
            disk.bring_in_file(path)
        self._observer = ProgramObserver(disk, self._changes, plan.environment)
        self._postgres = PostgresViews(self._sources.cancellation, ending, self._notices.append)
        self._gateway = Gateway(plan.request.allowed_hosts, private if disk.confined else None)
        ending.callback(self._gateway.close)
        self._journal = ending.enter_context(closing(JournalReader(private, plan.environment)))
        if keep_in:
            # Also when the run is cancelled, or the window closes.
            name = tr("Recording of {0}").format(os.path.basename(program.file))
            ending.callback(keeping.keep, keep_in, private, self._changes, name)
        self._process = launching.launch_program(plan, program, disk, private, self._gateway.address)
        ending.callback(self._process.end)

    def _watch(self) -> Iterator[RunEvent]:
        assert self._observer is not None
        seconds, began = self._plan.request.seconds, time.monotonic()
        next_look, late = began + _SECONDS_BETWEEN_LOOKS, False
        while self._process.running and not self.stop.is_set() and not (late := time.monotonic() - began > seconds):
            self._sources.cancellation.check()
            while self._typed:
                self._process.type(self._typed.pop(0))
            yield from self._read()
            # While a command runs, its files may be half written.
            if self._looks_wanted or (time.monotonic() > next_look and not self._observer.files.spawners):
                looking = time.thread_time()
                yield from self._look()
                spent = time.thread_time() - looking
                next_look = time.monotonic() + max(_SECONDS_BETWEEN_LOOKS, spent / _SHARE_SPENT_LOOKING)
            else:
                time.sleep(self._pause)
                self._pause = min(self._pause * 1.2, _LONGEST_PAUSE)
            report()
        status = self._process.end()
        yield from self._read()
        yield from self._look(ended=True)
        yield from self._observer.end()
        if late:
            said = tr("The program didn't end in {0:g} s; raise the time limit if it needs longer.")
            yield Failed(said.format(seconds))
        elif status and not self.stop.is_set():
            yield self._failure(status)

    def _read(self) -> Iterator[RunEvent]:
        assert self._observer is not None
        asks_for_input = False
        for packet in track(self._journal.new_packets()):
            if "ask" in packet:
                self._pause = _SHORTEST_PAUSE  # The program waits for each answer, and one question brings more.
            if packet["kind"] in ("spawning", "spawned"):
                self._looks_wanted.append(packet)
            elif "ask" in packet:
                self._answer(packet)
            elif packet["kind"] == "crashed":
                self._crash = packet
            elif packet["kind"] == "input":
                asks_for_input = True
            elif packet["kind"] == "notice":
                self._notices.append(packet["message"])
            else:
                yield from self._observer.read(packet)
        if text := self._process.new_output():
            yield Printed(text)
        if asks_for_input:
            yield InputWanted()
        yield from self._gateway.news()
        while self._notices:
            yield Notice(self._notices.pop(0))

    def _look(self, *, ended: bool = False) -> Iterator[RunEvent]:
        assert self._observer is not None
        files, waiting, self._looks_wanted = self._observer.files, self._looks_wanted, []
        if not self._disk.is_marked:
            return
        files.look()
        yield from self._read()
        yield from self._observer.on_disk(files.settle(ended=ended))
        for question in waiting:
            if question["kind"] == "spawning":
                files.spawners[question["owner"]] = question["by"]
            else:
                files.spawners.pop(question["owner"], None)
            self._journal.reply(question, value=None)

    def _answer(self, question: Packet) -> None:
        assert self._observer is not None
        value = None
        try:
            match question["kind"]:
                case "started":
                    self._disk.mark()
                case "root":
                    value = self._show_root(question["path"])
                case "database":
                    self._observer.files.note_database(question["path"])
                    value = self._disk.bring_in_database(question["path"])
                case "postgres":
                    value = self._postgres.answer(question["address"], question["question"])
        except CancelledError:
            raise
        except InspectorError as error:
            self._journal.reply(question, error=str(error))
        else:
            self._journal.reply(question, value=value)

    def _show_root(self, root: str) -> str | None:
        self._disk.roots.add(root)
        if self._disk.view_of(root):
            return None
        if programs.is_too_broad(root):
            said = tr("The agent's disk root is {0}, of which the sandbox shows only the project and workspace.")
            self._notices.append(said.format(root))
            return self._disk.make_folder(root)
        return self._disk.bring_in_folder(root)

    def _failure(self, status: int) -> Failed:
        if self._crash:
            # A program gives its agent a context and a user itself.
            fitting = [it for it in self._crash["remedies"] if it["kind"] not in ("context", "user")]
            if key := environment.withheld_key(self._plan.environment, self._crash["details"]):
                fitting.append({"kind": "variable", "name": key})
            return failures.failure(self._crash | {"remedies": fitting}, self._plan.request, fatal=True)
        said = tr("The program ended with status {0}; its last output may say why.").format(status)
        return Failed(said, self._process.last_output)

    def _is_news(self, event: RunEvent) -> bool:
        if not isinstance(event, Notice):
            return True
        fresh = event not in self._noticed and len(self._noticed) < _MOST_NOTICES
        self._noticed |= {event} if fresh else set()
        return fresh
