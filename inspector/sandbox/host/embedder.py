"""The user's embedder, kept running in the sandbox."""

import base64
import math
import os
import time
from array import array
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from inspector.model.errors import BadInputError, SourceError
from inspector.model.language import tr
from inspector.model.progress import Progress, report
from inspector.model.recall import Embedder, EmbedderError, IndexConfig
from inspector.model.run.hosts import parse_host
from inspector.model.run.request import Agent, RunRequest, UnprotectedError
from inspector.model.run.script import Identity, Script
from inspector.model.vectors import Vector
from inspector.sandbox.host.failures import failure, unusable
from inspector.sandbox.host.guest_process import EXITED
from inspector.sandbox.host.launching import launch_embedder
from inspector.sandbox.isolation import bubblewrap, environment
from inspector.sandbox.isolation.disk import Disk
from inspector.sandbox.isolation.gateway import Gateway
from inspector.sandbox.planning import interpreters
from inspector.sandbox.planning.agents import find_agent
from inspector.sandbox.planning.plan import RunPlan
from inspector.sandbox.protocol import Packet
from inspector.sources.cancellation import Cancellation
from inspector.system.scratch import scratch_folder

_BEAT_SECONDS = 0.04
# A local model reserves far more than it uses.
_MEMORY_MB = 65_536
_REMEDIES = ("variable", "interpreter")


class SandboxedEmbedder:
    def __init__(self, embedder: Embedder, cancellation: Cancellation) -> None:
        self._cancellation, self._plan = cancellation, _plan(embedder)
        agent = self._plan.request.agent
        assert agent
        self._file, self._is_free = agent.target, True
        self._version = _version_of(self._file)
        report(Progress(tr("Starting the embedder")))
        with ExitStack() as closing:
            try:
                self._start(agent, _model_folders(embedder), closing)
            except OSError as error:
                raise SourceError(unusable(error)) from error
            config = self._receive("ready")["config"]
            self._closing = closing.pop_all()
        self.config = config and IndexConfig(
            {setting: tuple(paths) for setting, paths in config["fields"].items()},
            config["distance"] if config["distance"] in ("l2", "inner_product") else "cosine",
        )

    @property
    def is_usable(self) -> bool:
        """False once a call has failed or was stopped, its process has ended, or its file has been edited."""
        while self._is_free and (message := self._guest.receive(0)):
            self._is_free = message["kind"] != EXITED
        return self._is_free and _version_of(self._file) == self._version

    def embed(self, texts: Sequence[str], method: str = "embed_documents") -> list[Vector]:
        self._is_free = False
        self._guest.send({"texts": list(texts), "method": method})
        vectors: list[Vector] = [array("f", base64.b64decode(it)) for it in self._receive("vectors")["vectors"]]
        self._is_free = True
        if not all(math.isfinite(sum(vector)) for vector in vectors):
            raise EmbedderError(tr("The embedder gave a vector with NaN or infinity in it; check the model."))
        return vectors

    def close(self) -> None:
        self._closing.close()

    def _start(self, agent: Agent, folders: Sequence[str], closing: ExitStack) -> None:
        request, scratch = self._plan.request, closing.enter_context(scratch_folder())
        (private := scratch / "private").mkdir()
        disk = Disk(scratch, self._plan.isolation, ())
        own = [os.path.dirname(agent.target)] if os.path.isabs(agent.target) else []
        disk.prepare([agent.project, *own], hide_env=not request.allow_env_files)
        self._gateway = Gateway(request.allowed_hosts, private if disk.confined else None)
        closing.callback(self._gateway.close)
        self._guest = launch_embedder(self._plan, disk, private, self._gateway.address, folders)
        closing.callback(self._guest.end)

    def _receive(self, kind: str) -> Packet:
        seconds = self._plan.request.seconds
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self._cancellation.check()
            message = self._guest.receive(_BEAT_SECONDS) or {"kind": None}
            if message["kind"] == kind:
                return message
            if message["kind"] == "failed":
                raise self._failed(message)
            if message["kind"] == EXITED:
                status, last_line = self._guest.end(), self._guest.last_output().rpartition("\n")[2]
                raise self._error(tr("The embedder's process ended with status {0}.").format(status), last_line)
            report()
        raise self._error(tr("The embedder didn't answer in {0:g} s; raise the limit (--timeout).").format(seconds))

    def _failed(self, packet: Packet) -> EmbedderError:
        fitting = [it for it in packet["remedies"] if it["kind"] in _REMEDIES]
        if key := environment.withheld_key(self._plan.environment, packet["details"]):
            fitting.append({"kind": "variable", "name": key})
        return self._error(failure(packet | {"remedies": fitting}, self._plan.request, fatal=True).message)

    def _error(self, *sentences: str) -> EmbedderError:
        error = EmbedderError(" ".join(filter(None, (*sentences, *(it.message for it in self._gateway.news())))))
        error.refused = tuple(map(str, self._gateway.refused))
        return error


def _plan(embedder: Embedder) -> RunPlan:
    request = RunRequest(
        agent=_find(embedder),
        environment=embedder.env,
        allow_env_files=embedder.allow_env_files,
        allowed_hosts=tuple(map(parse_host, embedder.allow_hosts)),
        seconds=embedder.timeout,
        memory_mb=_MEMORY_MB,
    )
    level = bubblewrap.probe()
    if level.level == "none" and not embedder.allow_unprotected:
        way_out = tr("To accept that, allow an unprotected run (--allow-unprotected).")
        raise UnprotectedError(f"{level.why_none} {request.unprotected_warning} {way_out}")
    clean = environment.prepare(request)
    # Hugging Face's libraries would ask the hub for news of a model that is here, and wait for each refusal.
    models = {"HF_HUB_CACHE": str(_hub_cache())} | ({} if request.allowed_hosts else {"HF_HUB_OFFLINE": "1"})
    clean = replace(clean, variables=models | dict(clean.variables))
    return RunPlan(request, Script(), level, interpreters.find(request.agent), clean, Identity())


def _find(embedder: Embedder) -> Agent:
    place, _, name = embedder.target.strip().rpartition(":")
    if not (place and name.isidentifier()):
        said = tr("The embedder {0!r} must look like FILE:NAME, such as agent.py:index.")
        raise BadInputError(said.format(embedder.target))
    is_module = all(part.isidentifier() for part in place.split(".")) and not place.endswith(".py")
    if not is_module and not (place.endswith(".py") and os.path.isfile(os.path.expanduser(place))):
        raise BadInputError(tr("There is no Python file {0}; check the embedder's path.").format(place))
    return find_agent(embedder.target, embedder.python)


def _model_folders(embedder: Embedder) -> list[str]:
    folders = [os.path.abspath(os.path.expanduser(folder)) for folder in embedder.allow_folders]
    for folder in folders:
        if not os.path.isdir(folder):
            raise BadInputError(tr("There is no folder {0} for the embedder to read; check its path.").format(folder))
    return [*folders, *filter(os.path.isdir, [str(_hub_cache())])]


def _hub_cache() -> Path:
    """Where Hugging Face's libraries keep models. Its token lies beside this folder, and stays hidden."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    return Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser().absolute()


def _version_of(file: str) -> int | None:
    return os.stat(file).st_mtime_ns if os.path.isfile(file) else None
