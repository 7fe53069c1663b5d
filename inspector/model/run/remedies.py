"""The ways out of a failed run, as data: the terminal words each as an option, and the window as a button."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from inspector.model.language import tr

RemedyKind = Literal[
    "context", "user", "variable", "env_files", "helper", "interpreter", "memory", "time", "host", "program"
]


@dataclass(frozen=True, slots=True)
class Remedy:
    """One thing to give the run. `name` is the field, variable, helper program, module, host, file or limit."""

    kind: RemedyKind
    name: str = ""


def with_advice(message: str, remedies: Iterable[Remedy]) -> str:
    """The message, and a sentence for each kind of way out."""
    names: dict[RemedyKind, list[str]] = {}
    for remedy in remedies:
        names.setdefault(remedy.kind, []).append(remedy.name)
    return " ".join([message, *(_advice(kind, named) for kind, named in names.items())])


def _advice(kind: RemedyKind, names: list[str]) -> str:
    sentences: dict[RemedyKind, str] = {
        "context": tr("Set {0} in the run's context (--context {1}=VALUE)."),
        "user": tr("Give the run a user and an assistant id (Run as, or --user and --assistant-id)."),
        "variable": tr("The sandbox's environment is clean, so allow {0} (the Agent tab, or --env {1}[=VALUE])."),
        "env_files": tr("It asked for {0}, which its .env file sets; let it read that file (--allow-env-files)."),
        "helper": tr("The sandbox hides the program {0}; allow it (--allow-helper {1})."),
        "interpreter": tr("Install {0}, or choose the project's own interpreter (--python)."),
        "memory": tr("It may use {0} MB; raise that limit if it needs more (--memory)."),
        "time": tr("Raise the time limit if it needs longer (--timeout)."),
        "host": tr("The sandbox has no network; allow {0} (--allow-host {1})."),
        "program": tr("If it is a program that runs its agent itself, record it (--program {1})."),
    }
    return sentences[kind].format(", ".join(names), names[0] if len(names) == 1 else "NAME")
