"""The doctor: why an agent forgot, leaked or lost something."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inspector.analysis.doctor.examination import Examination
from inspector.analysis.pacing import paced
from inspector.analysis.phrases import titled
from inspector.api.writes import known_routes
from inspector.model.errors import InspectorError
from inspector.model.findings import Finding, Report
from inspector.model.secrets import mask_address
from inspector.settings.dismissed import load_dismissed, save_dismissed
from inspector.sources.opened import Sources
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.store import SqlStore


def examine(sources: Sources, first_look: bool = False) -> Iterator[Report]:
    """Every finding, dismissed ones included, in small parts. A `first_look` is quick, and finds only some."""
    examination = Examination(sources, known_routes(sources))
    try:
        dismissed = load_dismissed()
    except InspectorError as error:
        dismissed = set()
        examination.skipped.append(str(error))
    findings: list[Finding] = []

    def take(finding: Finding | None) -> None:
        sources.cancellation.check()
        if finding:
            evidence = titled(sources, finding.evidence)
            findings.append(replace(finding, evidence=evidence, dismissed=_mark(sources, finding) in dismissed))

    def report() -> Report:
        skipped = examination.skipped
        part = Report(examination.stage, examination.done, examination.total, tuple(findings), tuple(skipped))
        findings.clear()
        skipped.clear()
        return part

    yield from (report() for _ in paced(map(take, examination.first_look() if first_look else examination.run())))
    yield replace(report(), coverage=None if first_look else examination.coverage())


def dismiss(sources: Sources, findings: Sequence[Finding], dismissed: bool = True) -> None:
    """Hide findings for good, in these sources only, or bring them back."""
    marks, chosen = load_dismissed(), {_mark(sources, finding) for finding in findings}
    save_dismissed(marks | chosen if dismissed else marks - chosen)


def _mark(sources: Sources, finding: Finding) -> str:
    """Tied to the database that the finding is about, so that it holds whatever else is open beside it."""
    checkpoints, store = sources.checkpoints, sources.store
    if finding.thread_id and not finding.namespace and checkpoints:
        home = checkpoints.layout.database.address if isinstance(checkpoints, SqlCheckpoints) else checkpoints.label
    elif finding.namespace and store:
        home = store.database.address if isinstance(store, SqlStore) else store.label
    else:
        home = " ".join(sorted(workspace.root for workspace in sources.workspaces))
    return hashlib.sha256(ascii((mask_address(home), sources.connection.schema, finding.id)).encode()).hexdigest()[:32]
