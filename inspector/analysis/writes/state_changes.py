"""What each task did to the thread's own files, and which of those writes were lost again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from inspector.analysis.writes.drafts import WriteDraft, version_of
from inspector.analysis.writes.paths import cut_keys, is_below, suffixes
from inspector.analysis.writes.rowless import match_rowless
from inspector.analysis.writes.subagents import Subagents
from inspector.analysis.writes.tree import CheckpointTree, continues, is_input, piled_step, uses_deltas
from inspector.model.files import File, overflow_folder
from inspector.model.language import tr
from inspector.model.threads import NULL_TASK, ROOT, Checkpoint, Task
from inspector.model.writes import ABSENT, UNKNOWN, Loss, Origin


@dataclass(slots=True)
class _Files:
    """deepagents 0.2 to 0.4 can show a file some steps early, so what write rows add up to is kept apart."""

    written: dict[str, File] = field(default_factory=dict)
    shown: dict[str, File] = field(default_factory=dict)
    fresh: dict[str, list[WriteDraft]] = field(default_factory=dict)  # by path, the writes of the last checkpoint
    # After a cut, and until a checkpoint stores all files again: the calls whose steps are gone.
    before_cut: list[WriteDraft] | None = None


@dataclass(slots=True)
class _Claim:
    """One task's word on a path. Without `drafts`, it only repeats what was there."""

    task: Task
    file: File | None
    drafts: list[WriteDraft]


class Ledger:
    """Completes the drafts of calls, and adds one for every change that no call made."""

    def __init__(self, tree: CheckpointTree, subagents: Subagents, drafts: Iterable[WriteDraft]) -> None:
        self.drafts = list(drafts)
        self._tree = tree
        self._subagents = subagents
        self._of_task: dict[tuple[str, str | None], list[WriteDraft]] = defaultdict(list)
        self._last: dict[str, dict[str, list[WriteDraft]]] = defaultdict(dict)  # by agent and path
        for draft in self.drafts:
            if draft.run and draft.run.outcome == "ok" and draft.path is not None:
                self._of_task[draft.checkpoint.checkpoint_id, draft.task.id if draft.task else None].append(draft)
        for ns in sorted(tree.agents, key=len, reverse=True):  # A subagent's writes are needed when it returns.
            self._read_agent(tree.agents[ns])

    def _read_agent(self, checkpoints: Sequence[Checkpoint]) -> None:
        last_written = {
            (path, file): it.checkpoint_id
            for it in checkpoints
            for task in it.tasks
            for path, file in task.files.items()
        }
        handed: dict[str, _Files] = {}
        for checkpoint in checkpoints:
            files = handed.pop(checkpoint.checkpoint_id, None) or _Files()
            self._arrive(checkpoint, files, last_written)
            known = None if files.before_cut is None else set(files.written)
            for _, tasks in groupby(checkpoint.tasks, key=lambda task: piled_step(task) or is_input(checkpoint, task)):
                self._step(checkpoint, list(tasks), files)
            for path, drafts in files.fresh.items() if known is not None else ():
                if path not in (known or ()) and drafts[0].before == ABSENT:
                    drafts[0].before = UNKNOWN  # It may have been written in the steps that are gone.
            children = self._tree.children.get(checkpoint.checkpoint_id, [])
            for child in children:
                copy = child is not children[-1]
                handed[child.checkpoint_id] = (
                    replace(files, written=dict(files.written), shown=dict(files.shown)) if copy else files
                )

    def _arrive(
        self, checkpoint: Checkpoint, files: _Files, last_written: Mapping[tuple[str, File | None], str]
    ) -> None:
        """Square what the rows led to with what the checkpoint shows."""
        for change in checkpoint.changes:
            _put(files.shown, change.path, change.file)
        for path, drafts in files.fresh.items() if not continues(checkpoint) else ():
            if files.shown.get(path) != files.written.get(path):
                _put(files.written, path, files.shown.get(path))
                for draft in drafts:
                    if not self._tree.after(draft.checkpoint, draft.task):
                        message = tr("Its step never finished, and the thread went on without it.")
                        draft.lost = draft.lost or Loss("abandoned", message)
        files.fresh = {}
        rowless = self._of_task.get((checkpoint.checkpoint_id, None), [])
        changed = {it.path: it.file for it in checkpoint.changes if files.written.get(it.path) != it.file}
        is_seed = checkpoint.ns != ROOT and not checkpoint.parent_id
        explained = match_rowless(rowless, changed, files.written, is_seed or self._subagents.ran_unseen(checkpoint))
        if self._tree.is_cut(checkpoint):
            is_seed = True
            if not checkpoint.stores_files and uses_deltas(checkpoint):
                files.before_cut = rowless
        elif files.before_cut is not None and checkpoint.stores_files:
            # These files only come into view here. They were written before the cut.
            older = {path: file for path, file in changed.items() if path not in explained}
            match_rowless([draft for draft in files.before_cut if draft.key is None], older, {}, unseen=False)
            is_seed, files.before_cut = True, None
        for path, file in changed.items():
            if not rowless and last_written.get((path, file), "") >= checkpoint.checkpoint_id:
                continue
            if path not in explained and not is_seed:
                origin: Origin = "update_state" if checkpoint.source == "update" else _origin_of(path)
                self._add(checkpoint, None, path, origin, files.written.get(path), file)
            _put(files.written, path, file)

    def _step(self, checkpoint: Checkpoint, tasks: Sequence[Task], files: _Files) -> None:
        """The tasks of one step all see the same files, and the last to be applied wins."""
        claims: dict[str, list[_Claim]] = defaultdict(list)
        for task in tasks:
            if task.files or task.replaces_files or self._subagents.run_by(checkpoint, task):
                for path, claim in self._claims(checkpoint, task, files.written).items():
                    claims[path].append(claim)
        for path, rivals in claims.items():
            winner = self._winner(checkpoint, path, rivals, files)
            losers = [draft for claim in rivals if claim.file != winner.file for draft in claim.drafts]
            if losers and not winner.drafts:
                stale = self._add(checkpoint, winner.task, path, "subagent", None, winner.file)
                stale.before = losers[-1].after
                stale.subagent = self._subagents.name_of_task(checkpoint, winner.task)
                stale.origin = "subagent" if stale.subagent else "other"
                message = tr("A task of the same step handed back its older copy of {0}.").format(path)
                loss = Loss("stale_copy", message, stale.id)
                winner.drafts.append(stale)
            elif losers:
                loss = Loss("race", tr("Another write to {0} in the same step won.").format(path), winner.drafts[-1].id)
            for draft in losers:
                draft.lost = loss
            if winner.drafts:
                files.fresh[path] = self._last[checkpoint.ns][path] = winner.drafts
            _put(files.written, path, winner.file)

    def _winner(self, checkpoint: Checkpoint, path: str, rivals: list[_Claim], files: _Files) -> _Claim:
        """Older savers keep no order among tasks, but the next checkpoint tells who won."""
        child = self._tree.after(checkpoint) if len(rivals) > 1 and piled_step(rivals[0].task) is None else None
        if child is None:
            return rivals[-1]
        shown = next((it.file for it in child.changes if it.path == path), files.shown.get(path))
        return next((claim for claim in reversed(rivals) if claim.file == shown), rivals[-1])

    def _claims(self, checkpoint: Checkpoint, task: Task, seen: Mapping[str, File]) -> dict[str, _Claim]:
        written = dict.fromkeys(seen, None) | dict(task.files) if task.replaces_files else task.files
        claims = {path: _Claim(task, file, []) for path, file in written.items()}
        for draft in self._of_task.get((checkpoint.checkpoint_id, task.id), ()):
            for path in _record(draft, written, seen):
                claims[path].drafts.append(draft)
        if ns := self._subagents.run_by(checkpoint, task):
            for path, drafts in self._last[ns].items():
                if path in claims:
                    claims[path].drafts += drafts
                elif path in seen and task.messages and drafts[-1].after == ABSENT:
                    message = tr("A subagent's delete doesn't reach its parent, which still has the file.")
                    drafts[-1].lost = Loss("not_returned", message)
        is_seed = checkpoint.ns != ROOT and is_input(checkpoint, task)
        for path, claim in claims.items():
            if not claim.drafts and not is_seed and claim.file != seen.get(path):
                draft = self._add(checkpoint, task, path, _origin_of(path), seen.get(path), claim.file)
                if self._tree.is_update(checkpoint, task):
                    draft.origin = "update_state"
                elif is_input(checkpoint, task) or task.id == NULL_TASK:
                    draft.origin = "input"
                elif draft.origin == "other" and (name := self._subagents.name_of_task(checkpoint, task)):
                    draft.origin, draft.subagent = "subagent", name
                claim.drafts.append(draft)
        return claims

    def _add(
        self, checkpoint: Checkpoint, task: Task | None, path: str, origin: Origin, old: File | None, new: File | None
    ) -> WriteDraft:
        draft = WriteDraft(
            f"{checkpoint.checkpoint_id}/{task.id if task else ''}/{path}", checkpoint, task, path, origin
        )
        draft.key, draft.evidence, draft.before, draft.after = path, "recorded", version_of(old), version_of(new)
        self.drafts.append(draft)
        return draft


def _record(draft: WriteDraft, written: Mapping[str, File | None], seen: Mapping[str, File]) -> Sequence[str]:
    """Find a call's own change among its task's writes, and return the paths that it changed."""
    assert draft.run and draft.path is not None
    deletes = draft.run.ran.name == "delete"
    for key in (draft.path, *suffixes(draft.path), *(["/"] if deletes else cut_keys(draft.path) if written else [])):
        if deletes:
            paths = draft.removed = tuple(path for path in written if written[path] is None and is_below(path, key))
        else:
            paths = (key,) if written.get(key) else ()
        if paths:
            draft.key, draft.evidence = key, "recorded"
            draft.before, draft.after = version_of(seen.get(key)), version_of(written.get(key))
            return paths
    return ()


def _origin_of(path: str) -> Origin:
    folder = overflow_folder(path)
    if folder == "conversation_history" and path.rpartition("/")[2].startswith("session_"):
        return "summary"
    return "eviction" if folder else "other"


def _put(files: dict[str, File], path: str, file: File | None) -> None:
    if file is None:
        files.pop(path, None)
    else:
        files[path] = file
