import json
from contextlib import closing
from dataclasses import replace
from typing import Any

import click

from inspector.api import run as api
from inspector.api.writes import keep_routes
from inspector.cli.changing import on_terminal
from inspector.cli.connecting import with_sources
from inspector.cli.output import say
from inspector.cli.progress_bar import progress_bar
from inspector.cli.run_report import RunReport, ask_decision
from inspector.model.errors import BadInputError
from inspector.model.routes import Route, parse_route
from inspector.model.run.events import ApprovalNeeded, Ready, Started
from inspector.model.run.hosts import parse_host
from inspector.model.run.request import Fork, Model, RunRequest
from inspector.model.run.script import Identity
from inspector.sources.opened import Sources

_NEEDS = {"at": "fork", "python": "agent", "keep_routes": "agent", "model": "prompt", "model_url": "prompt"}


@click.command("run")
@with_sources(required=False)
@click.option("--script", metavar="FILE", help="A script of tool calls, or a ready script's name.")
@click.option("--list-scripts", is_flag=True, help="List the ready scripts.")
@click.option("--replay", metavar="THREAD", help="Make a thread's recorded calls again; --route changes where they go.")
@click.option("--prompt", multiple=True, metavar="TEXT", help="A turn for a real model, repeatable.")
@click.option("--fork", metavar="THREAD", help="Start from this thread's messages and files.")
@click.option("--at", metavar="ID", help="The checkpoint to fork from; the latest if left out.")
@click.option(
    "--agent",
    metavar="FILE:NAME",
    help="Your agent, langgraph.json:GRAPH or a project folder. Without it, the built-in one runs.",
)
@click.option("--python", metavar="PATH", help="Your agent's interpreter, where it isn't found.")
@click.option("--model", metavar="NAME", help="provider:model, or the model's name at --model-url.")
@click.option("--model-url", metavar="URL", help="An OpenAI-compatible server, such as http://localhost:8080/v1.")
@click.option("--model-key-env", metavar="NAME", help="The variable that holds the key for --model-url.")
@click.option("--thread", metavar="T", help="The scratch thread's id.")
@click.option(
    "--context",
    multiple=True,
    metavar="NAME=VALUE",
    help="A text for the context, a factory or the graph's input, repeatable. NAME:=JSON gives any other value.",
)
@click.option("--user", metavar="ID", help="The authenticated user's identity.")
@click.option("--assistant-id", metavar="ID", help="The assistant's id.")
@click.option(
    "--approvals",
    type=click.Choice(["ask", "approve", "reject"]),
    help="How to answer a pause for review: by default ask on a terminal, and otherwise approve.",
)
@click.option("--env", multiple=True, metavar="NAME[=VALUE]", help="Let the agent have this variable, repeatable.")
@click.option("--allow-host", multiple=True, metavar="HOST[:PORT]", help="Let your code reach this host, repeatable.")
@click.option("--allow-helper", multiple=True, metavar="PROGRAM", help="Let your code start this program, repeatable.")
@click.option("--allow-env-files", is_flag=True, help="Let the agent read .env files.")
@click.option("--allow-unprotected", is_flag=True, help="Run your agent even where there is no OS sandbox.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="The time limit on loading, and on each turn.",
)
@click.option(
    "--memory",
    type=click.IntRange(256, 2**24),
    default=4096,
    show_default=True,
    metavar="MB",
    help="The memory limit on each process.",
)
@click.option("--keep-in", metavar="DIR", help="Leave the built-in agent's scratch storage in this new folder.")
@click.option("--keep-routes", is_flag=True, help="Use the agent's route table whenever these sources are opened.")
def command(sources: Sources, as_json: bool, list_scripts: bool, prompt: tuple[str, ...], **options: Any) -> None:
    """Run an agent in a sandbox, and show where writes land.

    Give --script, --replay or --prompt; `run --script composite` needs nothing else. The agent reads the sources, and
    can change none of them. Exit status 1 means that an `expect` was not met.
    """
    report = RunReport(as_json)
    if list_scripts:
        report.list_scripts(api.ready_scripts(sources))
        return
    run_id = 0
    request = _request(sources, prompt, options)
    if request.replay:
        _forget_typed_routes(sources)
    with progress_bar("Starting the agent...") as bar, closing(api.run(sources, request)) as events:
        for event in events:
            report.take(event, bar)
            if isinstance(event, Started):
                run_id = event.run_id
                for follow_up in prompt[1:]:
                    api.send_prompt(sources, run_id, follow_up)
            elif isinstance(event, Ready) and options["keep_routes"]:
                keep_routes(sources, event.readable_routes)
            elif isinstance(event, ApprovalNeeded):
                api.decide(sources, run_id, event.approval_id, ask_decision(event))
    click.get_current_context().exit(report.finish())


def _request(sources: Sources, prompts: tuple[str, ...], options: dict[str, Any]) -> RunRequest:
    given = {name for name, value in options.items() if value} | ({"prompt"} if prompts else set())
    if not given & {"script", "replay", "prompt", "fork", "agent"}:
        raise BadInputError("There is nothing to run; give --script, --replay or --prompt (see --list-scripts).")
    for option, needed in _NEEDS.items():
        if option in given and needed not in given:
            raise BadInputError(f"--{option.replace('_', '-')} needs --{needed}; add that, or leave it out.")
    if options["keep_routes"] and not sources.connection.sources:
        raise BadInputError("--keep-routes needs the sources to keep them for; name those too.")
    agent = api.find_agent(sources, options["agent"], options["python"]) if options["agent"] else None
    if agent and _typed_routes() and not options["replay"]:
        say("Note: Your agent keeps its own routes; --route changes them only in a replay.")
    return RunRequest(
        script=api.load_script(sources, options["script"]) if options["script"] else None,
        replay=options["replay"],
        prompt=prompts[0] if prompts else None,
        fork=Fork(options["fork"], options["at"]) if options["fork"] else None,
        agent=agent,
        # Only a replay asks "what if?" of the user's agent. Otherwise its own routes are what is being checked.
        routes=sources.connection.routes if not agent else _typed_routes() if options["replay"] else (),
        identity=Identity(
            options["thread"], dict(map(_entry, options["context"])), options["user"], options["assistant_id"]
        ),
        model=Model(options["model"], options["model_url"], options["model_key_env"]),
        approvals=options["approvals"] or ("ask" if on_terminal() else "approve"),
        environment=options["env"],
        allow_env_files=options["allow_env_files"],
        allowed_hosts=tuple(map(parse_host, options["allow_host"])),
        helpers=options["allow_helper"],
        allow_unprotected=options["allow_unprotected"],
        seconds=options["timeout"],
        memory_mb=options["memory"],
        keep_in=options["keep_in"],
    )


def _typed_routes() -> tuple[Route, ...]:
    """Unlike the connection's, these don't include the routes of a saved connection."""
    return tuple(map(parse_route, click.get_current_context().params["route"]))


def _forget_typed_routes(sources: Sources) -> None:
    """In a replay they are the change to try. If the record were read with them too, nothing would seem to move."""
    typed = {route.prefix for route in _typed_routes()}
    earlier = tuple(route for route in sources.connection.routes if route.prefix not in typed)
    sources.connection = replace(sources.connection, routes=earlier)


def _entry(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    try:
        if equals and name.rstrip(":"):
            return (name[:-1], json.loads(value)) if name.endswith(":") else (name, value)
    except ValueError:
        pass
    raise BadInputError(f"The context {text!r} must look like NAME=TEXT or NAME:=JSON.")
