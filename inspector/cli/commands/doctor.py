from collections.abc import Sequence
from dataclasses import replace

import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import wrapped
from inspector.model.coverage import tell_coverage
from inspector.model.errors import NotFoundError
from inspector.model.findings import MOST_UNFOLDED, Coverage, Finding, by_kind
from inspector.model.text import one_line


@click.command("doctor")
@with_inspector()
@click.option("--all", "show_all", is_flag=True, help="Also list dismissed findings.")
@click.option("--dismiss", "hidden", multiple=True, metavar="ID", help="Hide this finding for good; repeatable.")
@click.option("--restore", "restored", multiple=True, metavar="ID", help="Bring a dismissed finding back; repeatable.")
@click.option("--expand", "expanded", multiple=True, metavar="CODE", help="List all findings of this kind; repeatable.")
def command(
    memory: Inspector,
    as_json: bool,
    show_all: bool,
    hidden: tuple[str, ...],
    restored: tuple[str, ...],
    expanded: tuple[str, ...],
) -> None:
    """Find out why an agent forgot, leaked or lost something. Exits with 1 after an error or a warning."""
    with progress_bar("Checking every thread and item..."):
        report = memory.doctor(show_dismissed=True)
    warn(report.skipped)
    findings = _marked(memory, report.findings, hidden, restored)
    shown = [finding for finding in findings if show_all or not finding.dismissed]
    is_grave = any(finding.severity != "note" and not finding.dismissed for finding in shown)
    if as_json:
        print_json(shown)
    else:
        _print(shown, expanded)
        if not is_grave and report.coverage:
            click.secho(f"Nothing {'else ' if findings else ''}is wrong in what was checked.", bold=True)
            _print_coverage(report.coverage, len(report.skipped))
        if not show_all and (gone := {finding.id for finding in findings if finding.dismissed}):
            say(f"Dismissed and not shown: {len(gone)}. Add --all to list them.")
    if is_grave:
        raise SystemExit(1)


def _marked(
    memory: Inspector, findings: Sequence[Finding], hidden: tuple[str, ...], restored: tuple[str, ...]
) -> Sequence[Finding]:
    """The findings, after those with these ids were dismissed and brought back."""
    if unknown := {*hidden, *restored} - {finding.id for finding in findings}:
        raise NotFoundError(f"There is no finding {min(unknown)!r}; `doctor --all` lists them with their ids.")
    for ids, dismissed in ((hidden, True), (restored, False)):
        if ids:
            memory.dismiss([finding for finding in findings if finding.id in ids], dismissed=dismissed)
            findings = [replace(it, dismissed=dismissed) if it.id in ids else it for it in findings]
    return findings


def _print(findings: Sequence[Finding], expanded: Sequence[str]) -> None:
    for group in by_kind(findings):
        severity, code, advice = group[0].severity, group[0].code, group[0].advice
        listed = group if len(group) <= MOST_UNFOLDED or code in expanded else group[:1]
        click.secho(f"{severity.upper()}  {advice.title} [{code}]", bold=True)
        for finding in listed:
            thread = f"Thread {finding.thread_id}: " if finding.thread_id else ""
            suffix = " (dismissed)" if finding.dismissed else ""
            click.echo(wrapped(f"  {finding.id}  ", one_line(thread + finding.message, 1000) + suffix))
        if more := len(group) - len(listed):
            click.echo(wrapped("  ", f"And {more:,} more. Add --expand {code} to list them."))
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
