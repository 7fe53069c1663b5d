"""A guest's failure as the user gets it, with only those of its guesses that would help."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.run.events import Failed
from inspector.model.run.remedies import Remedy, with_advice
from inspector.model.run.request import RunRequest
from inspector.model.secrets import mask_address
from inspector.sandbox.protocol import Packet
from inspector.settings.text_files import read_env


def unusable(error: OSError) -> str:
    return tr("The run's scratch folder can't be used ({0}); check TMPDIR and its free space.").format(error)


def failure(packet: Packet, request: RunRequest, *, fatal: bool) -> Failed:
    remedies = tuple(dict.fromkeys(_helpful(packet, request)))
    return Failed(
        with_advice(mask_address(packet["message"]), remedies), mask_address(packet["details"]), fatal, remedies
    )


def _helpful(packet: Packet, request: RunRequest) -> Iterator[Remedy]:
    guesses = [Remedy(it["kind"], str(it["name"])) for it in packet.get("remedies", ())]
    hidden = _hidden_variables(request)
    # What the code merely asked for counts only where nothing else explains the error.
    wanted = [it.name for it in guesses if it.kind == "variable"] if guesses else packet.get("unset", ())
    if name := next((name for name in wanted if name in hidden), None):
        yield Remedy("env_files", name)
    for guess in guesses:
        if guess.kind == "program" and request.agent:
            yield Remedy("program", request.agent.target)
        elif guess.kind == "helper":
            if guess.name not in request.helpers and shutil.which(guess.name):
                yield guess
        elif guess.kind != "variable" or guess.name not in hidden:
            yield guess


def _hidden_variables(request: RunRequest) -> set[str]:
    if request.agent and request.agent.env_file and not request.allow_env_files:
        with suppress(BadInputError):
            return set(read_env(Path(request.agent.env_file))[0])
    return set()
