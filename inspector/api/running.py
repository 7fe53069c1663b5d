"""A whole sandbox run in one call, for `Inspector.run`. The window steers its runs through `api/run.py` instead."""

import math
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypedDict, TypeVar

from inspector.api import run as runs
from inspector.api.arguments import PathText, Texts, as_choice, as_tuple
from inspector.api.writes import keep_routes
from inspector.model.errors import BadInputError
from inspector.model.routes import Route, make_route, merge_routes
from inspector.model.run import events
from inspector.model.run.hosts import parse_host
from inspector.model.run.request import Fork, Model, Program, RunRequest
from inspector.model.run.script import Decision, Identity
from inspector.model.writes import Write
from inspector.settings.addresses import with_real_root
from inspector.sources.opened import Sources

Event = TypeVar("Event")

_WORK = {"script", "replay", "prompt", "fork", "agent", "program"}
_NEEDS = {"at": "fork", "arguments": "program", "keep_routes": "agent", "model": "prompt", "model_url": "prompt"}
_NOT_FOR_PROGRAMS = {"thread_id": "thread", "context": "context", "user": "user", "assistant_id": "assistant-id"}
_MOST_OUTPUT = 1_000_000
_ANSWERS: tuple[Literal["approve", "reject"], ...] = ("approve", "reject")


class RunOptions(TypedDict, total=False):
    """Each means what the option of the `run` command does."""

    script: PathText | None
    replay: str | None
    prompt: Texts
    fork: str | None
    at: str | None
    agent: str | None
    program: PathText | None
    arguments: Texts
    input: str | None
    """The program's standard input. None passes on this process's own."""
    stop: threading.Event
    """Setting it ends a recorded program, whose writes so far are then returned."""
    python: str | None
    routes: Mapping[str, str]
    model: str | None
    model_url: str | None
    model_key_env: str | None
    thread_id: str | None
    context: Mapping[str, Any]
    user: str | None
    assistant_id: str | None
    approvals: Literal["approve", "reject"] | Callable[[events.ApprovalNeeded], Decision]
    env: Texts
    allow_hosts: Texts
    allow_helpers: Texts
    allow_env_files: bool
    allow_unprotected: bool
    timeout: float | None
    memory_mb: int
    keep_in: PathText | None
    keep_routes: bool
    on_event: Callable[[events.RunEvent], object]


@dataclass(frozen=True)
class RunResult:
    """What a run did. `routes` is None if the agent never loaded, and `compared` unless it was a replay."""

    isolation: events.Isolation
    routes: Mapping[str, str] | None
    writes: tuple[Write, ...]
    calls: tuple[events.Called, ...]
    checks: tuple[events.Checked, ...]
    replies: tuple[str, ...]
    errors: tuple[events.Failed, ...]
    compared: tuple[events.Pair, ...] | None
    failed: bool
    unmet: int
    output: str = ""
    """What a recorded program printed, up to its last million characters."""
    status: int | None = None
    """A recorded program's exit status, unless it was stopped."""
    kept: str | None = None
    """The folder of `keep_in`, which opens as a source."""
    requests: tuple[Mapping[str, Any], ...] = field(default=(), repr=False)
    """The `messages` and `tools` of each call of a model, exactly as it got them. A program's aren't watched."""


def run_to_end(sources: Sources, options: RunOptions) -> RunResult:
    _check(sources, options)
    tell, answer = options.get("on_event", lambda _: None), options.get("approvals")
    routes = tuple(make_route(prefix, target) for prefix, target in options.get("routes", {}).items())
    request = _request(sources, options, routes)
    if request.agent and routes and not request.replay:
        tell(events.Notice("Your agent keeps its own routes; --route changes them only in a replay."))
    run_id = 0
    seen: list[events.RunEvent] = []
    with (
        _without_routes(sources, routes if request.replay else ()),
        closing(runs.run(sources, request, options.get("stop"))) as stream,
    ):
        for event in stream:
            seen.append(event)
            tell(event)
            if isinstance(event, events.Started):
                run_id = event.run_id
                for follow_up in as_tuple(options.get("prompt", ()))[1:]:
                    runs.send_prompt(sources, run_id, follow_up)
            elif isinstance(event, events.Ready) and options.get("keep_routes"):
                keep_routes(sources, event.readable_routes)
            elif isinstance(event, events.ApprovalNeeded) and callable(answer):
                runs.decide(sources, run_id, event.approval_id, answer(event))
    sent = runs.model_requests(sources)
    return replace(_result(seen, is_program=bool(request.program)), requests=tuple(map(sent.body, range(len(sent)))))


def _check(sources: Sources, options: RunOptions) -> None:
    if unknown := options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"run() got an unexpected keyword argument {min(unknown)!r}")
    given = {name for name, value in options.items() if value}
    if not given & _WORK:
        raise BadInputError(
            "There is nothing to run; give --program, --script, --replay or --prompt (see --list-scripts)."
        )
    for option, needed in _NEEDS.items():
        if option in given and needed not in given:
            raise BadInputError(f"--{option.replace('_', '-')} needs --{needed}; add that, or leave it out.")
    if "python" in given and not given & {"agent", "program"}:
        raise BadInputError("--python needs --agent or --program; add that, or leave it out.")
    for name, option in _NOT_FOR_PROGRAMS.items():
        if {"program", name} <= given:
            raise BadInputError(f"A program sets its own threads and context; leave out --{option}.")
    if "keep_routes" in given and not sources.connection.sources:
        raise BadInputError("--keep-routes needs the sources to keep them for; name those too.")


def _request(sources: Sources, options: RunOptions, routes: tuple[Route, ...]) -> RunRequest:
    usual = RunRequest()
    named, script = options.get("agent"), options.get("script")
    fork, keep_in = options.get("fork"), options.get("keep_in")
    agent = runs.find_agent(sources, named, options.get("python")) if named else None
    if agent is None:
        routes = merge_routes(sources.connection.routes, tuple(map(with_real_root, routes)))
    elif not options.get("replay"):
        routes = ()  # Only a replay asks "what if?" of the user's agent. Otherwise its own routes are being checked.
    approvals = options.get("approvals", "approve")
    return RunRequest(
        script=runs.load_script(sources, os.fspath(script)) if script else None,
        replay=options.get("replay"),
        prompt=next(iter(as_tuple(options.get("prompt", ()))), None),
        fork=Fork(fork, options.get("at")) if fork else None,
        agent=agent,
        program=_program(options),
        routes=routes,
        identity=Identity(
            options.get("thread_id"), options.get("context", {}), options.get("user"), options.get("assistant_id")
        ),
        model=Model(options.get("model"), options.get("model_url"), options.get("model_key_env")),
        approvals="ask" if callable(approvals) else as_choice(approvals, _ANSWERS),
        environment=as_tuple(options.get("env", ())),
        allow_env_files=options.get("allow_env_files", False),
        allowed_hosts=tuple(map(parse_host, as_tuple(options.get("allow_hosts", ())))),
        helpers=as_tuple(options.get("allow_helpers", ())),
        allow_unprotected=options.get("allow_unprotected", False),
        seconds=options.get("timeout") or (math.inf if options.get("program") else usual.seconds),
        memory_mb=options.get("memory_mb", usual.memory_mb),
        keep_in=None if keep_in is None else os.fspath(keep_in),
    )


def _program(options: RunOptions) -> Program | None:
    if not (file := options.get("program")):
        return None
    arguments = as_tuple(options.get("arguments", ()))
    return Program(os.fspath(file), arguments, options.get("python"), os.getcwd(), input=options.get("input", ""))


@contextmanager
def _without_routes(sources: Sources, tried: tuple[Route, ...]) -> Iterator[None]:
    """A replay's routes are the change to try. If the record were read with them too, nothing would seem to move."""
    connection = sources.connection
    prefixes = {route.prefix for route in tried if with_real_root(route) in connection.routes}
    sources.connection = replace(connection, routes=tuple(it for it in connection.routes if it.prefix not in prefixes))
    try:
        yield
    finally:
        sources.connection = connection


def _result(seen: list[events.RunEvent], *, is_program: bool) -> RunResult:
    def every(kind: type[Event]) -> tuple[Event, ...]:
        return tuple(event for event in seen if isinstance(event, kind))

    routes: dict[str, str] | None = {} if is_program else None
    for ready in every(events.Ready)[-1:]:
        routes = {route.prefix: route.target for route in ready.routes}
        routes |= {prefix: f"other:{name}" for prefix, name in ready.other_routes}
    replies: dict[str, str] = {}
    for said in every(events.Said):
        replies[said.message_id] = replies.get(said.message_id, "") + said.text
    (finished,) = every(events.Finished)
    return RunResult(
        isolation=every(events.Started)[0].isolation,
        routes=routes,
        writes=tuple(event.write for event in every(events.Wrote)),
        calls=every(events.Called),
        checks=every(events.Checked),
        replies=tuple(replies.values()),
        errors=every(events.Failed),
        compared=next((event.pairs for event in reversed(every(events.Compared))), None),
        failed=finished.failed,
        unmet=finished.unmet,
        output="".join(event.text for event in every(events.Printed))[-_MOST_OUTPUT:],
        status=finished.status,
        kept=next((event.folder for event in every(events.Kept)), None),
    )
