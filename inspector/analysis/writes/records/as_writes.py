"""Claims as writes. Their threads are read again for the arguments, results and steps that the matcher does without."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from heapq import merge

from inspector.analysis.writes.calls import read_calls
from inspector.analysis.writes.records.activity import call_runs, ids_in, node_runs
from inspector.analysis.writes.records.claims import Authorship, Claim
from inspector.analysis.writes.records.versions import with_versions
from inspector.analysis.writes.state_changes import LoggedWrite
from inspector.analysis.writes.thread_summary import as_thread_writes
from inspector.analysis.writes.tree import CheckpointTree
from inspector.model.address import StoreAddress
from inspector.model.evidence import Reason
from inspector.model.replay import ThreadWrites
from inspector.model.store import item_label
from inspector.model.threads import ThreadLog
from inspector.model.writes import ABSENT, UNKNOWN, Write

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def record_writes(logs: Iterable[ThreadLog], claims: Sequence[Claim], authorship: Authorship) -> list[ThreadWrites]:
    """`claims` are oldest first, and `logs` are their threads'. One whose step has been deleted is left out."""
    by_thread = Authorship(tuple(claims)).by_thread
    threads = [_thread_writes(log, by_thread[log.thread_id], authorship) for log in logs]
    made = {(write.thread_id, write.id): write for thread in threads for write in thread.writes}
    sure = (claim for claim in claims if not authorship.is_doubt(claim))
    pairs = ((made.get((claim.thread_id, _write_id(claim, authorship))), claim.item) for claim in sure)
    made |= {(it.thread_id, it.id): it for it in with_versions((write, item) for write, item in pairs if write)}
    return [replace(it, writes=tuple(made[write.thread_id, write.id] for write in it.writes)) for it in threads]


def _write_id(claim: Claim, authorship: Authorship) -> str:
    """All that one author may have written is one write, with each record as a candidate."""
    if authorship.is_doubt(claim):
        return f"{claim.author.actor.id}/?"
    return f"{claim.author.actor.id}/{item_label(claim.namespace or (), claim.key) if claim.key else claim.key_hash}"


def _thread_writes(log: ThreadLog, claims: Iterable[Claim], authorship: Authorship) -> ThreadWrites:
    tree = CheckpointTree(log)
    calls = read_calls(tree)
    runs, nodes = dict(call_runs(calls)), {name: (at, task) for name, at, task in node_runs(tree)}
    logged: list[LoggedWrite] = []
    by_id: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        by_id[_write_id(claim, authorship)].append(claim)
    for write_id, same in by_id.items():
        actor_id = same[0].author.actor.id
        if run := runs.get(actor_id):
            logged.append(LoggedWrite(write_id, run.checkpoint, run.task, None, "call", run.call, run))
        elif actor_id in nodes:
            logged.append(LoggedWrite(write_id, *nodes[actor_id], None, "other"))
    found = as_thread_writes(tree, calls, logged)
    return replace(found, writes=tuple(_landed(write, by_id[write.id], authorship) for write in found.writes))


def with_records(files: ThreadWrites, records: ThreadWrites) -> ThreadWrites:
    """A thread's writes of both kinds, oldest first."""
    writes = merge(files.writes, records.writes, key=lambda write: write.at or _LONG_AGO)
    ids = {branch.tip: branch.write_ids for branch in records.branches}
    branches = (replace(it, write_ids=it.write_ids | ids.get(it.tip, frozenset())) for it in files.branches)
    return replace(files, writes=tuple(writes), branches=tuple(branches))


def _landed(write: Write, claims: Sequence[Claim], authorship: Authorship) -> Write:
    claim = claims[-1]
    reasons = [Reason(code, "store") for code in claim.evidence]
    if claim.other_nodes or not claim.node_known:
        reasons.append(Reason("likeliest_node" if claim.node_known else "several_nodes", names=claim.other_nodes))
    node = None if claim.author.is_call else claim.name or None
    if authorship.is_doubt(claim):
        others = (it for own in claims for it in authorship.by_address[own.address] if it is not own)
        rivals = list(filter(authorship.is_doubt, others))
        reasons.insert(0, Reason("several_authors", names=_names(rivals)) if rivals else Reason("may_be_chance"))
        candidates = tuple(dict.fromkeys(it.address for it in claims if it.address))
        return replace(write, node=node, evidence="unknown", candidates=candidates, reasons=tuple(reasons))
    key = claim.key or ids_in(write.arguments, write.result or "").get(claim.key_hash)
    if claim.namespace is None:
        reasons.append(Reason("namespace_unknown"))
    return replace(
        write,
        backend="store",
        evidence="matched",
        namespace=claim.namespace,
        key=key,
        address=StoreAddress(claim.namespace, key) if claim.namespace is not None and key else None,
        node=node,
        before=ABSENT if claim.created else UNKNOWN,
        after=ABSENT if claim.version == "deletion" else UNKNOWN,
        reasons=tuple(reasons),
    )


def _names(rivals: Sequence[Claim]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{it.name or ' / '.join(it.other_nodes)} ({it.thread_id})" for it in rivals))
