"""The storage lab: each script writes three files and reads them back some other way."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing

from inspector.analysis.writes.edits import argument
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.run.events import Called, Failed, Finished
from inspector.model.run.lab import LabRead, LabResult
from inspector.model.run.request import RunRequest
from inspector.model.run.script import LAB_PREFIX, Script
from inspector.sandbox.planning.plan import make_plan
from inspector.sandbox.runner import SandboxRun
from inspector.sandbox.script_titles import script_titles
from inspector.sandbox.scripts import ready_scripts
from inspector.sources.cancellation import Cancellation
from inspector.sources.opened import Sources


def run_lab(cancellation: Cancellation, names: Sequence[str]) -> Iterator[LabResult]:
    scripts = {script.name.removeprefix(LAB_PREFIX): script for script in ready_scripts() if script.in_lab}
    wanted = [name.removeprefix(LAB_PREFIX) for name in names]
    if unknown := [name for name in wanted if name not in scripts]:
        raise BadInputError(
            tr("The lab has no experiment {0!r}; choose from {1}.").format(unknown[0], ", ".join(scripts))
        )
    for name in track(wanted or list(scripts), tr("Running the experiments")):
        yield _experiment(Sources(Connection(), cancellation), scripts[name])


def _experiment(nothing: Sources, script: Script) -> LabResult:
    written: dict[str, str] = {}
    reads = []
    problem, met = None, False
    with closing(SandboxRun(0, nothing, make_plan(nothing, RunRequest(script))).events()) as events:
        for event in events:
            if isinstance(event, Called):
                path = event.arguments["file_path"]
                if event.tool == "read_file":
                    reads.append(LabRead(event.thread_id, path, written.get(path), event.sha256))
                elif event.outcome == "ok":
                    written[path] = hashlib.sha256(argument(event.arguments, "content") or b"").hexdigest()
            elif isinstance(event, Failed):
                problem = problem or event.message
            elif isinstance(event, Finished):
                met = not event.failed and not event.unmet
    expected = script_titles()[script.name].expected
    return LabResult(script.name, script.title, expected, _summary(reads), met, tuple(reads), problem)


def _summary(reads: Sequence[LabRead]) -> str:
    threads = list(dict.fromkeys(read.thread_id for read in reads))
    parts = []
    for thread in threads:
        own = [read for read in reads if read.thread_id == thread]
        same = sum(read.read is not None and read.read == read.written for read in own)
        missing = sum(read.read is None for read in own)
        counts = {
            tr("{0} of {1} identical"): same,
            tr("{0} of {1} not found"): missing,
            tr("{0} of {1} different"): len(own) - same - missing,
        }
        said = ", ".join(words.format(count, len(own)) for words, count in counts.items() if count)
        parts.append(tr("thread {0}: {1}").format(thread, said) if len(threads) > 1 else said)
    return "; ".join(parts) or tr("nothing was read")
