"""The doctor: why an agent forgot, leaked or lost something."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from inspector.analysis.doctor.examination import Examination
from inspector.analysis.phrases import titled
from inspector.api.writes import known_routes
from inspector.model.errors import InspectorError
from inspector.model.findings import Finding, Report, in_order
from inspector.model.secrets import mask_address
from inspector.settings.dismissed import load_dismissed, save_dismissed
from inspector.sources.opened import Sources

_FINDINGS_PER_PART = 200  # More would stall the window as they arrived.


def examine(sources: Sources, first_look: bool = False) -> Iterator[Report]:
    """Every finding, dismissed ones included, in small parts. A `first_look` is quick, and finds only some."""
    examination = Examination(sources, known_routes(sources))
    try:
        dismissed = load_dismissed()
    except InspectorError as error:
        dismissed = set()
        examination.skipped.append(str(error))
    for findings in examination.first_look() if first_look else examination.run():
        links = iter(titled(sources, [link for finding in findings for link in finding.evidence]))
        for start in range(0, len(findings), _FINDINGS_PER_PART):
            yield Report(
                tuple(
                    replace(
                        it,
                        evidence=tuple(islice(links, len(it.evidence))),
                        dismissed=bool(dismissed) and _mark(sources, it) in dismissed,
                    )
                    for it in findings[start : start + _FINDINGS_PER_PART]
                )
            )
    yield Report((), tuple(examination.skipped), None if first_look else examination.coverage())


def diagnose(sources: Sources) -> Report:
    """The whole examination, with the gravest findings first."""
    parts = list(examine(sources))
    return replace(parts[-1], findings=tuple(in_order(finding for part in parts for finding in part.findings)))


def dismiss(sources: Sources, findings: Sequence[Finding], dismissed: bool = True) -> None:
    """Hide findings for good, in these sources only, or bring them back."""
    marks, chosen = load_dismissed(), {_mark(sources, finding) for finding in findings}
    save_dismissed(marks | chosen if dismissed else marks - chosen)


def _mark(sources: Sources, finding: Finding) -> str:
    """Tied to the database that the finding is about, so that it holds whatever else is open beside it."""
    checkpoints, store = sources.checkpoints, sources.store
    if finding.thread_id and not finding.namespace and checkpoints:
        home = checkpoints.address
    elif finding.namespace and store:
        home = store.address
    else:
        home = " ".join(sorted(workspace.root for workspace in sources.workspaces))
    return hashlib.sha256(ascii((mask_address(home), sources.connection.schema, finding.id)).encode()).hexdigest()[:32]
