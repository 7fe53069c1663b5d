"""The rules that sort namespaces, findings and shared places by user."""

from inspector.analysis.people import findings_by_user, memory_kinds, shared_places, user_pattern
from inspector.model.address import DiskAddress
from inspector.model.findings import Finding, Link
from inspector.model.ownership import MemoryUse, NamespaceOwner, Ownership, ThreadOwner
from inspector.model.people import SharedPlace
from inspector.model.store import NamespaceCount
from inspector.model.subjects import Moment

THREADS = {name: ThreadOwner(tuple(name.split("+")), "metadata") for name in ("ann", "bob", "cy", "ann+cy")}


def owning(*namespaces, uses=()):
    labels = [tuple(name.split(".")) for name in namespaces]
    owners = {it: NamespaceOwner(user, it.index(user), "label") for it in labels for user in THREADS if user in it}
    return Ownership(THREADS, owners, uses=frozenset(MemoryUse(*use) for use in uses)), labels


def test_a_users_pattern_takes_in_nothing_that_is_not_theirs():
    def pattern(*namespaces):
        owners, stored = owning(*namespaces)
        return user_pattern(owners, "ann", stored)

    assert pattern("users.ann.facts", "users.ann.files", "users.bob.facts") == ("users", "ann")
    assert pattern("facts.ann", "files.ann", "facts.bob") == (None, "ann")
    assert pattern("ann.facts", "files.ann", "files.bob") is None
    assert pattern("ann.facts", "files.ann", "team.rules") is None
    assert pattern("users.bob") is None


def test_kinds_are_named_by_the_label_after_the_user_unless_two_would_look_alike():
    def kinds(*namespaces):
        owners, stored = owning(*namespaces)
        return [(it.name, it.items) for it in memory_kinds(owners, [NamespaceCount(name, 1) for name in stored])]

    assert kinds("u.ann.chats.1", "u.ann.chats.2", "u.ann.facts", "notes.ann") == [
        ("facts", 1),
        ("notes.ann", 1),
        ("chats", 2),
    ]
    assert kinds("a.ann.facts", "b.ann.facts") == [("a.ann.facts", 1), ("b.ann.facts", 1)]


def test_only_what_two_users_came_to_is_shared():
    report, anns, team = DiskAddress("/w", "/report.md"), ("users", "ann"), ("team",)
    uses = [("ann", anns, True), ("bob", anns, False), ("ann", team, False), ("bob", team, True), ("bob", report, True)]
    uses += [("cy", report, True), ("cy", ("only", "used", "once"), True), ("nobody's", ("only", "used", "once"), True)]
    owners, _ = owning("users.ann", uses=uses)
    assert set(shared_places(owners, "ann")) == {
        SharedPlace(anns, ("bob",), True, "ann"),
        SharedPlace(team, ("bob",)),
        SharedPlace("ann+cy", ("cy",)),
    }
    assert shared_places(owners, "bob")[0] == SharedPlace(anns, ("ann",), False, "ann")
    assert {it.where for it in shared_places(owners, "cy")} == {report, "ann+cy"}


def test_a_finding_goes_to_the_users_that_it_touches():
    findings = [
        Finding("in-namespace", "note", {}, namespace=("users", "ann")),
        Finding("in-thread", "note", {}, "bob"),
        Finding("cited", "note", {}, evidence=(Link("", None, Moment("cy")),)),
        Finding("shared-namespace", "note", {"users": ["ann", "bob"]}, namespace=("team",)),
        Finding("undecided", "note", {}, "ann+cy"),
        Finding("dismissed", "note", {}, "bob", dismissed=True),
    ]
    findings.append(Finding("expired-kept", "warning", {"with_inner": True}, namespace=("users",)))
    counts = [NamespaceCount(("users", "ann"), 2), NamespaceCount(("users", "cy"), 2, expired=1)]
    found = findings_by_user(owning("users.ann", "users.cy")[0], findings, counts)
    assert {user: [it.code for it in theirs] for user, theirs in found.items()} == {
        "ann": ["in-namespace", "shared-namespace"],
        "bob": ["in-thread", "shared-namespace"],
        "cy": ["cited", "expired-kept"],
    }
