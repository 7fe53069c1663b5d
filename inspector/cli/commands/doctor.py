from collections.abc import Sequence
from itertools import groupby
from typing import Any

import click

from inspector.api.doctor import dismiss, examine
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json, say, warn
from inspector.cli.terminal import waiting, wrapped
from inspector.model.advice import advice_for
from inspector.model.coverage import tell_coverage
from inspector.model.errors import NotFoundError
from inspector.model.findings import Coverage, Finding, in_order
from inspector.model.text import one_line
from inspector.sources.opened import Sources


@click.command("doctor")
@with_sources()
@click.option("--all", "show_all", is_flag=True, help="Also list dismissed findings.")
@click.option("--dismiss", "hidden", multiple=True, metavar="ID", help="Hide this finding for good; repeatable.")
@click.option("--restore", "restored", multiple=True, metavar="ID", help="Bring a dismissed finding back; repeatable.")
def command(
    sources: Sources, as_json: bool, show_all: bool, hidden: tuple[str, ...], restored: tuple[str, ...]
) -> None:
    """Find out why an agent forgot, leaked or lost something. Exits with 1 after an error or a warning."""
    with waiting("Checking every thread and item..."):
        reports = list(examine(sources))
    skipped = [line for report in reports for line in report.skipped]
    warn(skipped)
    findings = [finding for report in reports for finding in report.findings]
    if unknown := {*hidden, *restored} - {finding.id for finding in findings}:
        raise NotFoundError(f"There is no finding {min(unknown)!r}; `doctor --all` lists them with their ids.")
    for ids, dismissed in ((hidden, True), (restored, False)):
        if ids:
            dismiss(sources, [finding for finding in findings if finding.id in ids], dismissed)
    gone = {it.id for it in findings if it.dismissed or it.id in hidden} - set(restored)
    shown = in_order(finding for finding in findings if show_all or finding.id not in gone)
    is_grave = any(finding.severity != "note" and finding.id not in gone for finding in shown)
    if as_json:
        print_json([_document(finding, finding.id in gone) for finding in shown])
    else:
        _print(shown, gone)
        if not is_grave and (coverage := reports[-1].coverage):
            click.secho(f"Nothing {'else ' if findings else ''}is wrong in what was checked.", bold=True)
            _print_coverage(coverage, len(skipped))
        if gone and not show_all:
            say(f"Dismissed and not shown: {len(gone)}. Add --all to list them.")
    if is_grave:
        raise SystemExit(1)


def _document(finding: Finding, dismissed: bool) -> dict[str, Any]:
    fields = ("code", "severity", "message", "thread_id", "namespace", "key", "path", "id")
    return {name: getattr(finding, name) for name in fields} | {
        "fix": advice_for(finding.code).fix,
        "dismissed": dismissed,
    }


def _print(findings: Sequence[Finding], dismissed: set[str]) -> None:
    for (severity, code), group in groupby(findings, key=lambda finding: (finding.severity, finding.code)):
        advice = advice_for(code)
        click.secho(f"{severity.upper()}  {advice.title} [{code}]", bold=True)
        for finding in group:
            thread = f"Thread {finding.thread_id}: " if finding.thread_id else ""
            suffix = " (dismissed)" if finding.id in dismissed else ""
            click.echo(wrapped(f"  {finding.id}  ", one_line(thread + finding.message, 1000) + suffix))
        for name, text in (("Why", advice.explanation), ("Fix", advice.fix)):
            click.echo(wrapped(f"  {name}: ", text))
        click.echo()


def _print_coverage(coverage: Coverage, skipped: int) -> None:
    read, checked, unchecked = tell_coverage(coverage)
    if skipped:
        unchecked.insert(0, f"What the warnings above name ({skipped:,}).")
    click.echo(read)
    for heading, lines in (("Checked for:", checked), ("Not checked:", unchecked)):
        click.echo(f"\n{heading}")
        for line in lines:
            click.echo(wrapped("  - ", line))
