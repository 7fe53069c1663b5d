"""A request, checked and turned into turns, before any process starts."""

import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from inspector.analysis.owners.inference import owners_of
from inspector.model.address import Address
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.replay import ThreadWrites
from inspector.model.routes import DEFAULT_PREFIX, Route, merge_routes, normalise, resolve
from inspector.model.run.events import Interpreter, Isolation
from inspector.model.run.request import DEFAULT_ROUTES, DEFAULT_THREAD, RunRequest, UnprotectedError
from inspector.model.run.script import Identity, Script
from inspector.model.users import user_of
from inspector.model.writes import Version, Write
from inspector.sandbox.isolation import bubblewrap, environment
from inspector.sandbox.planning import forks, interpreters, programs, replays
from inspector.sandbox.planning.turns import Turn, human, scripted_turns
from inspector.sources.opened import Sources


@dataclass
class RunPlan:
    request: RunRequest
    script: Script
    isolation: Isolation
    interpreter: Interpreter
    environment: environment.Environment
    identity: Identity
    routes: tuple[Route, ...] = ()
    """The built-in agent's table, or the changes to the user's agent's."""
    turns: list[Turn] = field(default_factory=list)
    seed: Turn | None = None
    """A fork's state, which goes in with the first turn of its thread."""
    originals: Sequence[Write] | None = None
    rewound: Mapping[Address, Version] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    call_numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))


def make_plan(
    sources: Sources, request: RunRequest, record: ThreadWrites | None = None, known_routes: Sequence[Route] = ()
) -> RunPlan:
    """`record` holds the writes of the thread to replay."""
    level = bubblewrap.probe()
    request = programs.with_project(request, request.program) if request.program else request
    _check(request, level)
    script = request.script or Script()
    real_thread = request.fork.thread_id if request.fork else request.replay
    base = forks.identity_of(sources.need_checkpoints(), real_thread) if real_thread else Identity(DEFAULT_THREAD)
    if record:
        labels = replays.labels_seen(merge_routes(known_routes, request.routes), record.writes)
        base = replace(base, context={**labels, **base.context})
    identity = request.identity.over(script.identity.over(base))
    if real_thread and not user_of(identity.values):
        owner = owners_of(sources, known_routes, [real_thread]).get(real_thread)
        identity = identity.over(Identity(context={"user_id": owner.user})) if owner and owner.user else identity
    plan = RunPlan(request, script, level, interpreters.find(request.agent), environment.prepare(request), identity)
    forked = forks.read_fork(sources.need_checkpoints(), request.fork, identity) if request.fork else None
    if forked:
        plan.seed = forked.seed
        plan.notices += forked.notices
    same_thread = forked if request.fork and request.fork.thread_id == request.replay else None
    if forked and forked.seed.calls and not same_thread:
        plan.turns.append(Turn(identity, forked.seed.calls))
    if record:
        _add_replay(plan, sources, record, same_thread)
    plan.turns += scripted_turns(script.calls, identity, plan.call_numbers)
    if request.prompt:
        plan.turns.append(prompt_turn(plan, request.prompt, Identity()))
    plan.routes = _routes(plan, known_routes)
    plan.notices += (route.warning for route in plan.routes if route.warning and route.warning not in sources.warnings)
    return plan


def prompt_turn(plan: RunPlan, prompt: str, identity: Identity) -> Turn:
    model = plan.request.model
    if not (plan.request.agent or model.name or model.url):
        raise BadInputError(
            tr("The built-in agent has no model of its own; choose one as provider:model, or by its URL.")
        )
    return Turn(identity.over(plan.identity), messages=human(prompt), real=True)


def _check(request: RunRequest, level: Isolation) -> None:
    if request.agent and level.level == "none" and not request.allow_unprotected:
        way_out = tr("To accept that, allow an unprotected run (--allow-unprotected).")
        raise UnprotectedError(f"{level.why_none} {request.unprotected_warning} {way_out}")
    if request.agent and os.path.isabs(request.agent.target) and not os.path.isfile(request.agent.target):
        raise BadInputError(tr("There is no file {0}; check the agent's path.").format(request.agent.target))
    if request.model.url:
        try:
            url = urlsplit(request.model.url)
            usable = url.scheme in ("http", "https") and url.hostname and url.port != 0 and not url.username
        except ValueError:
            usable = False
        if not usable:
            raise BadInputError(tr("The model's URL must look like http://localhost:8080/v1, with no password in it."))
    keep = request.keep_in and os.path.expanduser(request.keep_in)
    if keep and os.path.lexists(keep) and (not os.path.isdir(keep) or os.listdir(keep)):
        raise BadInputError(
            tr("{0} is not an empty folder; choose a new one in which to keep the run's storage.").format(keep)
        )


def _add_replay(plan: RunPlan, sources: Sources, record: ThreadWrites, fork: forks.Forked | None) -> None:
    log = sources.need_checkpoints().log(record.thread_id)
    replay = replays.Replay(log, record, fork, built_in=plan.request.agent is None, tip=plan.request.replay_branch)
    plan.turns += replay.turns(plan.identity)
    plan.originals = replay.originals
    plan.rewound = replays.first_versions(plan.originals)
    plan.notices += (tr("The replay may be partial: {0}").format(problem.message) for problem in record.problems)
    if replay.rebuilt:
        plan.notices.append(
            tr(
                "A subagent's calls weren't recorded, so the files that it handed back, such as"
                " {0}, are written whole; whatever else it wrote is missing."
            ).format(replay.rebuilt[0].path)
        )
    given = [route for route in plan.request.routes if route.prefix != DEFAULT_PREFIX]
    unplaced = [
        write.path
        for write in plan.originals
        if write.backend is None and write.outcome == "ok" and not resolve(given, normalise(write.path or "/"))
    ]
    if unplaced and not plan.request.agent:
        plan.notices.append(
            tr(
                "The record doesn't tell where {0} of the thread's writes went, such as {1}; give"
                " their route to replay them faithfully."
            ).format(len(unplaced), unplaced[0])
        )


def _routes(plan: RunPlan, known: Sequence[Route]) -> tuple[Route, ...]:
    request = plan.request
    if request.agent:
        return request.routes
    if request.replace_routes:
        under: Sequence[Route] = ()
    elif plan.originals is not None:
        under = merge_routes(replays.routes_seen(plan.originals), known, plan.script.routes)
    elif plan.script.routes or request.routes or request.script:
        under = plan.script.routes
    else:
        under = known or DEFAULT_ROUTES
    # `/memories` and `/memories/` are one route to the library, so the later must replace the earlier.
    table = (Route(DEFAULT_PREFIX, "state"), *under, *request.routes)
    return tuple({route.prefix.rstrip("/"): route for route in table}.values())
