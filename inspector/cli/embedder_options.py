"""The options that name the user's embedder, and say what it may reach."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

import click

from inspector.cli.changing import ask, on_terminal
from inspector.cli.connecting import Command
from inspector.cli.options import allow_host_option
from inspector.cli.output import say
from inspector.model.errors import BadInputError
from inspector.model.recall import Embedder
from inspector.model.run.request import UnprotectedError

T = TypeVar("T")

_SETTINGS = ("python", "allow_hosts", "env", "allow_env_files", "allow_folders", "allow_unprotected", "timeout")
_OPTIONS = (
    click.option("--embedder", metavar="FILE:NAME", help="Your index config, Embeddings, or function of texts."),
    click.option("--python", metavar="PATH", help="The embedder's interpreter, where it isn't found."),
    allow_host_option,
    click.option("--env", multiple=True, metavar="NAME[=VALUE]", help="Let it have this variable, repeatable."),
    click.option("--allow-env-files", is_flag=True, help="Let it read .env files."),
    click.option(
        "--allow-folder", "allow_folders", multiple=True, metavar="DIR", help="Let it read a model here, repeatable."
    ),
    click.option("--allow-unprotected", is_flag=True, help="Run your code even where there is no OS sandbox."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        metavar="SECONDS",
        help="The time limit on loading it and on each call (300).",
    ),
)


def embedder_options(command: Command) -> Command:
    """The command gets them all as one `embedder`, which is None if none was named."""

    @wraps(command)
    def with_embedder(*arguments: Any, embedder: str | None, **options: Any) -> None:
        given = {name: value for name in _SETTINGS if (value := options.pop(name))}
        if given and embedder is None:
            option = next(it for it in click.get_current_context().command.params if it.name in given)
            raise BadInputError(f"{option.opts[0]} needs --embedder; add that, or leave it out.")
        command(*arguments, embedder=None if embedder is None else Embedder(embedder, **given), **options)

    made: Command = with_embedder
    for option in reversed(_OPTIONS):
        made = option(made)
    return made


def need_embedder(embedder: Embedder | None) -> Embedder:
    if embedder is None:
        raise BadInputError("Name your agent's embedder with --embedder FILE:NAME, such as agent.py:index.")
    return embedder


def asking_if_unprotected(work: Callable[[Embedder], T], embedder: Embedder) -> T:
    try:
        return work(embedder)
    except UnprotectedError as error:
        if not on_terminal():
            raise
        say(str(error))
        if not ask("Run it unprotected?"):
            raise click.Abort from None
        return work(replace(embedder, allow_unprotected=True))
