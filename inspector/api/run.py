"""Sandbox runs. The types are in `inspector.model.run`.

In the window, stream `run` on the jobs worker, and call the functions that take a `run_id` on that same worker.
Stop is cancelling the stream: the process tree ends at once, and the scratch folders go.
"""

import itertools
import threading
from collections.abc import Generator
from pathlib import Path
from typing import TypeVar

from inspector.api import writes
from inspector.model.errors import BadInputError, NotFoundError
from inspector.model.language import tr
from inspector.model.overlay import Overlay
from inspector.model.run.events import Interpreter, Isolation, RunEvent
from inspector.model.run.lab import LabResult
from inspector.model.run.request import Agent, RunRequest
from inspector.model.run.script import Call, Decision, Identity, Script
from inspector.sandbox import lab, scripts
from inspector.sandbox.isolation import bubblewrap, environment
from inspector.sandbox.observing.requests import ModelRequests
from inspector.sandbox.planning import agents, interpreters
from inspector.sandbox.planning.plan import make_plan
from inspector.sandbox.recorder import ProgramRun
from inspector.sandbox.runner import SandboxRun
from inspector.settings import recordings
from inspector.sources.opened import Sources

Run = TypeVar("Run", SandboxRun, ProgramRun)


class _Runs:
    def __init__(self, _sources: Sources) -> None:
        self.ids = itertools.count(1)
        self.live: dict[int, SandboxRun | ProgramRun] = {}
        self.last: SandboxRun | ProgramRun | None = None


def run(sources: Sources, request: RunRequest, stop: threading.Event | None = None) -> Generator[RunEvent, None, None]:
    """Run an agent over copy-on-write views of the sources, any of which may be absent.

    A request that can't be run raises `InspectorError` before `Started`. After that, trouble arrives as `Failed`.
    Setting `stop` does what `stop_program` does, from any thread or a signal handler.
    """
    runs = sources.keep(_Runs)
    record = None if request.replay is None else writes.thread_writes(sources, request.replay, records=False)
    plan, run_id = make_plan(sources, request, record, writes.known_routes(sources)), next(runs.ids)
    program = plan.request.program
    started = ProgramRun(run_id, sources, plan, program, stop) if program else SandboxRun(run_id, sources, plan)
    runs.live[started.id] = runs.last = started
    try:
        yield from started.events()
    finally:
        del runs.live[started.id]


def send_call(sources: Sources, run_id: int, call: Call) -> None:
    """Queue one more tool call. Its events arrive in the run's stream, and then `Idle` again."""
    _live(sources, run_id, SandboxRun).add_call(call)


def send_prompt(sources: Sources, run_id: int, prompt: str, identity: Identity | None = None) -> None:
    """Queue a turn for the request's real model, in the run's thread unless `identity` names another."""
    if not prompt.strip():
        raise BadInputError(tr("The prompt is empty; type what the agent should do."))
    _live(sources, run_id, SandboxRun).add_prompt(prompt, identity or Identity())


def decide(sources: Sources, run_id: int, approval_id: int, decision: Decision) -> None:
    """Answer an `ApprovalNeeded`. The run goes on once every open one is answered."""
    _live(sources, run_id, SandboxRun).decide(approval_id, decision)


def send_input(sources: Sources, run_id: int, text: str | None) -> None:
    """Type this into a program that is recorded with `stay_alive`. None ends its input."""
    _live(sources, run_id, ProgramRun).type(text)


def stop_program(sources: Sources, run_id: int) -> None:
    """End a recorded program at once. Unlike cancelling, it lets the stream tell the last writes, and `Kept`."""
    _live(sources, run_id, ProgramRun).stop.set()


def new_recording_folder(_sources: Sources) -> str:
    """A `keep_in` for a recording that the user hasn't asked to keep. Only the latest few of these stay."""
    return recordings.new_folder()


def keep_recording(_sources: Sources, recording: str, destination: str) -> None:
    """Copy a recording to a new or empty folder."""
    recordings.copy(recording, destination)


def overlay(sources: Sources, run_id: int, thread_id: str | None = None) -> Overlay:
    """The run's changes so far, for the panes, with the files of one scratch thread (by default the last used).

    It also works for the latest run after that has ended.
    """
    runs = sources.keep(_Runs)
    found = runs.last if runs.last and runs.last.id == run_id else runs.live.get(run_id)
    return (found or _live(sources, run_id, SandboxRun)).overlay(thread_id)


def model_requests(sources: Sources) -> ModelRequests:
    """Those of the latest run, during it and after. A recorded program's aren't watched."""
    last = sources.keep(_Runs).last
    return last.requests if isinstance(last, SandboxRun) else ModelRequests()


def probe_isolation(_sources: Sources) -> Isolation:
    """What a run would get on this computer. At level `none`, the user's agent needs `allow_unprotected`."""
    return bubblewrap.probe()


def ready_scripts(_sources: Sources) -> tuple[Script, ...]:
    """The shipped scripts, each with a `name`, `title` and `description`. The lab's names start with `lab/`."""
    return scripts.ready_scripts()


def load_script(_sources: Sources, name_or_path: str) -> Script:
    """A script file, or a ready script by its name. An error names the wrong line."""
    return scripts.load_script(name_or_path)


def list_agents(_sources: Sources, path: str) -> tuple[Agent, ...]:
    """The graphs of a langgraph.json (or of the folder that holds one), or the likely agents in a Python file."""
    return agents.list_agents(Path(path))


def find_agent(_sources: Sources, text: str, python: str | None = None) -> Agent:
    """The agent that `FILE:NAME`, `langgraph.json:GRAPH` or a project folder means. No code of it is run."""
    return agents.find_agent(text, python)


def find_interpreter(_sources: Sources, agent: Agent | None) -> Interpreter:
    """The Python that would run this agent, and its deepagents release."""
    return interpreters.find(agent)


def key_variables(_sources: Sources) -> tuple[str, ...]:
    """The names, never the values, of the environment's variables that look like keys or model addresses."""
    return environment.key_variables()


def run_lab(sources: Sources, names: tuple[str, ...] = ()) -> Generator[LabResult, None, None]:
    """Run the storage lab's scripts, or the named ones, on scratch storage alone. One result for each, in order."""
    yield from lab.run_lab(sources.cancellation, names)


def _live(sources: Sources, run_id: int, kind: type[Run]) -> Run:
    if isinstance(found := sources.keep(_Runs).live.get(run_id), kind):
        return found
    raise NotFoundError(tr("That run has ended; start a new one."))
