"""Faults that a source finds itself are listed, and dismissed, like the doctor's own."""

from inspector.analysis.doctor.checks import CHECKS
from inspector.api.doctor import diagnose, dismiss
from inspector.model.advice import Advice
from inspector.model.connection import Connection
from inspector.model.finding_messages import WORDINGS
from inspector.model.findings import SourceFault
from inspector.sources.opening import open_sources


def test_a_source_tells_of_its_own_fault(sqlite_storage, monkeypatch):
    advice = Advice("No index", "missing indexes", "It was dropped.", "Make it again.")
    sqlite_storage.store.put(("cache",), "old", {}, ttl=-1)
    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:
        fault = SourceFault("no-index", "warning", "Thread {t} has no index.", advice, "t")
        monkeypatch.setattr(sources.checkpoints, "faults", lambda: [fault])
        ours, its = diagnose(sources).findings
        assert (ours.code, ours.fields["items"]) == ("expired-kept", 1)
        assert (its.code, its.message, its.advice, its.thread_id) == ("no-index", fault.message, advice, "t")
        dismiss(sources, [its])
        assert [finding.dismissed for finding in diagnose(sources).findings] == [False, True]


def test_every_check_has_a_wording():
    assert {check.code for check in CHECKS} == WORDINGS.keys()
