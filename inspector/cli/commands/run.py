import json
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import click

from inspector.api.public import Inspector
from inspector.api.running import RunResult
from inspector.cli.changing import ask, on_terminal
from inspector.cli.connecting import with_inspector
from inspector.cli.options import allow_host_option
from inspector.cli.output import print_json, say
from inspector.cli.progress_bar import progress_bar
from inspector.cli.run_report import Commentary, ask_decision, print_result
from inspector.cli.terminal import print_table
from inspector.model.errors import BadInputError
from inspector.model.run.request import UnprotectedError

_ARGUMENTS = "inspector.program_arguments"
_STOPPED = 130


class _RunCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With --program, what follows `--` is the program's, where otherwise it would be sources."""
        ours = args[: args.index("--")] if "--" in args else args
        if any(word.partition("=")[0] == "--program" for word in ours):
            args, ctx.meta[_ARGUMENTS] = ours, tuple(args[len(ours) + 1 :])
        return super().parse_args(ctx, args)


@click.command("run", cls=_RunCommand)
@with_inspector(required=False)
@click.option("--program", metavar="FILE", help="Record this Python program as it is. Its arguments follow `--`.")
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
@click.option("--python", metavar="PATH", help="Your agent's or program's interpreter, where it isn't found.")
@click.option("--model", metavar="NAME", help="provider:model, or the model's name at --model-url.")
@click.option("--model-url", metavar="URL", help="An OpenAI-compatible server, such as http://localhost:8080/v1.")
@click.option("--model-key-env", metavar="NAME", help="The variable that holds the key for --model-url.")
@click.option("--thread", "thread_id", metavar="T", help="The scratch thread's id.")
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
@allow_host_option
@click.option(
    "--allow-helper",
    "allow_helpers",
    multiple=True,
    metavar="PROGRAM",
    help="Let your code start this program, repeatable.",
)
@click.option("--allow-env-files", is_flag=True, help="Let the agent read .env files.")
@click.option("--allow-unprotected", is_flag=True, help="Run your code even where there is no OS sandbox.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="The time limit on loading and on each turn (300), or on a whole program (none).",
)
@click.option(
    "--memory",
    "memory_mb",
    type=click.IntRange(256, 2**24),
    default=4096,
    show_default=True,
    metavar="MB",
    help="The memory limit on each process.",
)
@click.option("--keep-in", metavar="DIR", help="Leave what the run did in this new folder, to open later.")
@click.option("--keep-routes", is_flag=True, help="Use the agent's route table whenever these sources are opened.")
@click.option("--show-requests", is_flag=True, help="Also print the exact messages and tools of each model call.")
def command(memory: Inspector, as_json: bool, list_scripts: bool, show_requests: bool, **options: Any) -> None:
    """Run an agent in a sandbox, and show where writes land.

    Give --program, --script, --replay or --prompt; `run --script composite` needs nothing else. The agent reads the
    sources, and can change none of them. Exit status 1 means that an `expect` was not met, or that the program failed.
    """
    if list_scripts:
        scripts = memory.scripts()
        rows = ((script.name, script.title) for script in scripts)
        print_json(scripts) if as_json else print_table(("name", "title"), rows, empty="No scripts.")
        return
    approvals = options["approvals"] or ("ask" if on_terminal() else "approve")
    options["approvals"] = ask_decision if approvals == "ask" else approvals
    options["context"] = dict(map(_entry, options["context"]))
    # As typed: the connection's also include the routes of a saved connection.
    options["routes"] = dict(route.split("=", 1) for route in click.get_current_context().params["route"])
    try:
        result = _run(memory, as_json, options)
    except UnprotectedError as error:
        if not on_terminal():
            raise
        say(str(error))
        if not ask("Run it unprotected?"):
            raise click.Abort from None
        result = _run(memory, as_json, options | {"allow_unprotected": True})
    print_result(result, as_json, with_requests=show_requests)
    if options["program"]:
        status = 1 if result.failed else _STOPPED if result.status is None else 0
    else:
        status = 2 if result.failed else 1 if result.unmet else 0
    click.get_current_context().exit(status)


def _run(memory: Inspector, as_json: bool, options: dict[str, Any]) -> RunResult:
    is_program = bool(options["program"])
    with progress_bar("Starting the agent...") as bar, _stopping() if is_program else nullcontext() as stop:
        if is_program:
            options = options | {"arguments": click.get_current_context().meta[_ARGUMENTS], "input": None, "stop": stop}
        return memory.run(on_event=Commentary(as_json, bar, is_program=is_program).tell, **options)


@contextmanager
def _stopping() -> Iterator[threading.Event]:
    """Ctrl+C ends the program, and what it did is still listed and kept."""
    stop = threading.Event()
    earlier = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _entry(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    try:
        if equals and name.rstrip(":"):
            return (name[:-1], json.loads(value)) if name.endswith(":") else (name, value)
    except ValueError:
        pass
    raise BadInputError(f"The context {text!r} must look like NAME=TEXT or NAME:=JSON.")
