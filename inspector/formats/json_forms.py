"""Results as JSON: what `--json` prints, and the window copies.

A dataclass becomes its fields, unless it has a form here. Forms are found by the name of the class, so that a command
imports only the types that it prints.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from inspector.formats.plain import jsonable
from inspector.model.cleanup_rule import CleanupRule, age_text
from inspector.model.secrets import MASK, is_env_file

if TYPE_CHECKING:
    from inspector.model.address import DiskAddress, StateAddress, StoreAddress
    from inspector.model.cleanup import Change, ChangeHistory
    from inspector.model.context import ContextPart, ModelContext
    from inspector.model.copying import ItemDifference
    from inspector.model.diff import FilePatch, TracedPatch
    from inspector.model.export import Exported
    from inspector.model.files import File, FileChange, Snapshot
    from inspector.model.findings import Finding, Link, Report
    from inspector.model.rows import SearchHit
    from inspector.model.run.events import Failed
    from inspector.model.run.script import Script
    from inspector.model.store import Item, NamespaceCount
    from inspector.model.thread_list import Thread
    from inspector.model.threads import Checkpoint, State
    from inspector.model.visibility import Visibility
    from inspector.model.writes import Write

Form = Callable[[Any], object]
FORMS: dict[str, Form] = {}
# Most values are of these types, and a long listing can't afford a call for each.
_AS_THEY_ARE = {str, int, bool, type(None)}


def to_json(value: Any) -> Any:
    """A result as its command's `--json` prints it: dictionaries, lists and scalars that `json.dumps` takes."""
    kind = type(value)
    if kind is datetime:
        return value.isoformat()
    if form := FORMS.get(kind.__name__):
        return to_json(form(value))
    if kind is list or kind is tuple or (kind is not dict and isinstance(value, list | tuple | Iterator)):
        return [it if type(it) in _AS_THEY_ARE else to_json(it) for it in value]
    if kind is dict or isinstance(value, Mapping):
        return {str(key): it if type(it) in _AS_THEY_ARE else to_json(it) for key, it in value.items()}
    if is_dataclass(value):
        return {field.name: to_json(getattr(value, field.name)) for field in fields(value)}
    return jsonable(value)


def _form(class_name: str) -> Callable[[Form], Form]:
    return lambda form: FORMS.setdefault(class_name, form)


def _pick(value: object, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}


def _if_set(**entries: object) -> dict[str, Any]:
    return {name: entry for name, entry in entries.items() if entry}


# Threads


@_form("Thread")
def _thread(thread: Thread) -> object:
    return _pick(thread, "thread_id", "head", "checkpoints", "updated_at")


@_form("ModelContext")
def _model_context(context: ModelContext) -> object:
    return context.parts


@_form("ContextPart")
def _context_part(part: ContextPart) -> object:
    details = {name: getattr(part, name) for name in ("role", "tool_call_id", "saved_to", "origin", "recalled")}
    return _pick(part, "kind", "name", "tokens", "stale", "text") | _if_set(**details)


@_form("Checkpoint")
def _checkpoint(checkpoint: Checkpoint) -> object:
    return _pick(checkpoint, "checkpoint_id", "parent_id", "step", "created_at", "changes", "nodes", "channels") | {
        "problems": [problem.message for problem in checkpoint.problems]
    }


@_form("FileChange")
def _file_change(change: FileChange) -> object:
    return _pick(change, "path", "change") | {"sha256": change.file and change.file.sha256}


@_form("File")
def _file(file: File) -> object:
    return _pick(file, "path", "size", "sha256") | _if_set(problem=file.problem)


@_form("Snapshot")
def _snapshot(snapshot: Snapshot) -> object:
    pending = {change.path for change in snapshot.pending}
    return [
        _pick(file, "path", "size", "sha256") | _if_set(pending=file.path in pending, problem=file.problem)
        for _, file in sorted(snapshot.files.items())
    ]


@_form("State")
def _state(state: State) -> object:
    return state.values


@_form("FilePatch")
def _file_patch(file: FilePatch) -> object:
    added, removed = file.counts or (None, None)
    versions = _pick(file, "path", "change", "before_sha256", "sha256")
    return versions | {"added": added, "removed": removed} | _pick(file, "patch", "problem")


@_form("TracedPatch")
def _traced_patch(file: TracedPatch) -> object:
    plain: dict[str, Any] = to_json(_file_patch(file))
    return plain | _pick(file, "old_path", "place", "before_certainty", "certainty")


# The Store


@_form("NamespaceCount")
def _namespace_count(count: NamespaceCount) -> object:
    return _pick(count, "namespace", "items", "expired")


@_form("Item")
def _item(item: Item) -> object:
    stored = _pick(item, "namespace", "key", "value", "sha256", "updated_at", "expires_at", "expired", "embedded")
    return stored | _if_set(problem=item.problem)


# Writes


@_form("Write")
def _write(write: Write) -> object:
    # A failed edit repeats the text that it looked for.
    quotes_secrets = write.outcome == "error" and write.tool == "edit_file" and is_env_file(write.path or "")
    return {
        **_pick(write, "thread_id", "tool_call_id", "tool", "path", "outcome"),
        **_pick(write, "backend", "namespace", "key", "evidence", "subagent"),
        "id": write.id or None,
        **_pick(write, "origin", "at", "step", "checkpoint_id"),
        "backend_path": write.address.path if write.address else write.key,
        "result": MASK if quotes_secrets else write.result,
        "raised": write.raised,
        "lost": write.lost and _pick(write.lost, "kind", "message", "undone_by"),
        **_pick(write, "candidates", "node"),
    }


@_form("StateAddress")
def _state_address(address: StateAddress) -> object:
    return {"backend": "state", "path": address.path}


@_form("StoreAddress")
def _store_address(address: StoreAddress) -> object:
    return {"backend": "store"} | _pick(address, "namespace", "key")


@_form("DiskAddress")
def _disk_address(address: DiskAddress) -> object:
    return {"backend": "disk"} | _pick(address, "root", "path")


# Search, the doctor and access


@_form("SearchHit")
def _search_hit(hit: SearchHit) -> object:
    return _pick(hit, "place", "thread_id", "namespace", "key", "path", "line", "text", "checkpoint_id", "note")


@_form("Report")
def _report(report: Report) -> object:
    return report.findings


@_form("Finding")
def _finding(finding: Finding) -> object:
    case = _pick(finding, "code", "severity", "message", "thread_id", "namespace", "key", "path", "id")
    return case | {"fix": finding.advice.fix, "dismissed": finding.dismissed}


@_form("Link")
def _link(link: Link) -> object:
    return link.naming(link.thread_id)


@_form("Visibility")
def _visibility(answer: Visibility) -> object:
    return {
        **_pick(answer, "path", "place", "present"),
        "namespace": getattr(answer.address, "namespace", None),
        "key": getattr(answer.address, "key", None),
        **_pick(answer, "route", "audience", "lifetime"),
        "writers": answer.sharers,
        **_pick(answer, "instead", "shown_to"),
    }


# Changes. The plans are `api`'s, which lies above this layer.


@_form("DeletionPlan")
def _deletion_plan(plan: Any) -> object:
    outcome = plan.outcome
    return {"matched": plan.count, "deleted": outcome.done, "skipped": len(outcome.skipped), "undo": outcome.undo_id}


@_form("CopyPlan")
def _copy_plan(plan: Any) -> object:
    outcome = plan.outcome
    planned = {"matched": plan.matched, "planned": dict(plan.counts), "notes": list(plan.notes)}
    return {"copied": outcome.copied, "skipped": outcome.skipped, "undo": outcome.undo_id, **planned}


@_form("ItemDifference")
def _item_difference(row: ItemDifference) -> object:
    return _pick(row, "namespace", "key", "change") | _if_set(patch=row.patch)


@_form("CompactionPlan")
def _compaction_plan(plan: Any) -> object:
    found = plan.outcome or plan.preview
    return {
        "threads": len(found.threads),
        **_pick(found, "bytes_before", "bytes_after", "checkpoints_dropped"),
        "skipped": [_pick(thread, "thread_id", "reason", "message") for thread in found.skipped],
        "undo": found.undo_id,
    }


@_form("ErasurePlan")
def _erasure_plan(plan: Any) -> object:
    outcome = plan.outcome
    return {
        "items": [_pick(address, "namespace", "key") for address in plan.items],
        **_pick(plan, "threads", "unsure", "elsewhere"),
        "deleted": outcome.done,
        "skipped": len(outcome.skipped),
        **_pick(outcome, "scrubbed", "unscrubbed"),
        "undo": outcome.undo_id,
    }


@_form("UserTrace")
def _user_trace(trace: Any) -> object:
    where = {"backend": "state", "thread_id": trace.where} if trace.kind == "thread" else to_json(trace.where)
    return where | _pick(trace, "reason", "others")


@_form("UndoPlan")
def _undo_plan(plan: Any) -> object:
    return {"restored": plan.outcome.done, "skipped": len(plan.outcome.skipped)}


@_form("EmbedPlan")
def _embed_plan(plan: Any) -> object:
    outcome = plan.outcome
    counts = {"embedded": outcome.done, "unchanged": plan.unchanged, "skipped": len(outcome.skipped)}
    return {"matched": plan.count, **counts, "undo": outcome.undo_id}


@_form("Recall")
def _recall(recall: Any) -> object:
    return [*recall.hits, *recall.missed]


@_form("NearDuplicates")
def _near_duplicates(found: Any) -> object:
    return found.groups


@_form("Recalled")
def _recalled(found: Any) -> object:
    return _pick(found, "namespace", "key", "score", "field", "missed") | {"expired": found.item.expired}


@_form("EditPlan")
def _edit_plan(plan: Any) -> object:
    return {"changed": plan.undo_id is not None, "undo": plan.undo_id}


@_form("ChangeHistory")
def _change_history(history: ChangeHistory) -> object:
    return history.changes


@_form("Change")
def _change(change: Change) -> object:
    return _pick(change, "id", "made_at", "action", "description", "database", "count", "status")


@_form("CleanupRule")
def _cleanup_rule(rule: CleanupRule) -> object:
    return {"namespace": rule.pattern, "older_than": age_text(rule.age)}


@_form("Exported")
def _exported(exported: Exported) -> object:
    renamed = [{"name": stored, "file": written} for stored, written in exported.renamed]
    return {"exported": exported.count, "to": exported.to, "renamed": renamed}


# The sandbox


@_form("RunResult")
def _run_result(run: Any) -> object:
    done = _pick(run, "writes", "routes", "calls", "checks", "replies", "errors", "output", "status", "kept")
    return {"isolation": run.isolation.level} | done | ({} if run.compared is None else {"compared": run.compared})


@_form("Failed")
def _failed(failed: Failed) -> object:
    return _pick(failed, "message", "details", "remedies")


@_form("Script")
def _script(script: Script) -> object:
    return _pick(script, "name", "title", "description")
