"""What each task did to the thread's own files, and which of those writes were lost again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from inspector.analysis.writes.calls import CallResult, RecordedCall
from inspector.analysis.writes.edits import applied, argument
from inspector.analysis.writes.paths import cut_keys, is_below, suffixes
from inspector.analysis.writes.subagents import Subagents
from inspector.analysis.writes.tree import CheckpointTree, continues, is_input, step_saved_at_exit
from inspector.model.files import File, overflow_folder
from inspector.model.messages import ToolCall
from inspector.model.threads import NULL_TASK, ROOT, Checkpoint, Task
from inspector.model.writes import ABSENT, UNKNOWN, Evidence, Loss, Origin, Version


@dataclass(eq=False, slots=True)
class LoggedWrite:
    """A write at its checkpoint and task, filled in while the log is read.

    `key` is the thread file that it changed, if it changed one. If `unsure`, something else may have done that.
    """

    id: str
    checkpoint: Checkpoint
    task: Task | None
    path: str | None
    origin: Origin = "call"
    call: RecordedCall | None = None
    run: CallResult | None = None
    key: str | None = None
    evidence: Evidence = "unknown"
    before: Version = UNKNOWN
    after: Version = UNKNOWN
    removed: tuple[str, ...] = ()
    lost: Loss | None = None
    subagent: str | None = None
    unsure: bool = False
    root_unknown: bool = False


def version_of(file: File | None) -> Version:
    return ABSENT if file is None else UNKNOWN if file.problem else Version(file.data)


@dataclass(slots=True)
class _Files:
    """One branch's files, as written and as shown: deepagents 0.2 to 0.4 can show a file some steps early."""

    written: dict[str, File] = field(default_factory=dict)
    shown: dict[str, File] = field(default_factory=dict)
    fresh: dict[str, list[LoggedWrite]] = field(default_factory=dict)  # by path, the writes of the last checkpoint
    # After a cut, and until a checkpoint stores all files again: the calls whose steps are gone.
    before_cut: list[LoggedWrite] | None = None


@dataclass(slots=True)
class _Claim:
    """One task's word on a path. Without `writes`, it only repeats what was there."""

    task: Task
    file: File | None
    writes: list[LoggedWrite]


class StateChanges:
    """A thread's `writes`: those of its calls with their changes filled in, and one for each change by no call."""

    def __init__(self, tree: CheckpointTree, subagents: Subagents, writes: Iterable[LoggedWrite]) -> None:
        self.writes = list(writes)
        self._tree = tree
        self._subagents = subagents
        self._of_task: dict[tuple[str, str | None], list[LoggedWrite]] = defaultdict(list)
        self._last: dict[str, dict[str, list[LoggedWrite]]] = defaultdict(dict)  # by agent and path
        if not any(it.changes or any(task.files for task in it.tasks) for it in tree.log.checkpoints):
            return  # It never had a file of its own.
        for logged in self.writes:
            if logged.run and logged.run.outcome == "ok" and logged.path is not None:
                self._of_task[logged.checkpoint.checkpoint_id, logged.task.id if logged.task else None].append(logged)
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
            for _, tasks in groupby(
                checkpoint.tasks, key=lambda task: step_saved_at_exit(task) or is_input(checkpoint, task)
            ):
                self._step(checkpoint, list(tasks), files)
            for path, writes in files.fresh.items() if known is not None else ():
                if path not in (known or ()) and writes[0].before == ABSENT:
                    writes[0].before = UNKNOWN  # It may have been written in the steps that are gone.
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
        for path, writes in files.fresh.items() if not continues(checkpoint) else ():
            if files.shown.get(path) != files.written.get(path):
                _put(files.written, path, files.shown.get(path))
                for logged in writes:
                    if not self._tree.after(logged.checkpoint, logged.task):
                        logged.lost = logged.lost or Loss("abandoned", path)
        files.fresh = {}
        without_rows = self._of_task.get((checkpoint.checkpoint_id, None), [])
        changed = {it.path: it.file for it in checkpoint.changes if files.written.get(it.path) != it.file}
        is_seed = checkpoint.ns != ROOT and not checkpoint.parent_id
        explained = _match_by_replaying(
            without_rows, changed, files.written, is_seed or self._subagents.ran_unseen(checkpoint)
        )
        if self._tree.is_cut(checkpoint):
            is_seed = True
            if not checkpoint.stores_files and checkpoint.uses_deltas:
                files.before_cut = without_rows
        elif files.before_cut is not None and checkpoint.stores_files:
            # These files only come into view here. They were written before the cut.
            older = {path: file for path, file in changed.items() if path not in explained}
            _match_by_replaying([logged for logged in files.before_cut if logged.key is None], older, {}, unseen=False)
            is_seed, files.before_cut = True, None
        for path, file in changed.items():
            if not without_rows and last_written.get((path, file), "") >= checkpoint.checkpoint_id:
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
            losers = [logged for claim in rivals if claim.file != winner.file for logged in claim.writes]
            if losers and not winner.writes:
                stale = self._add(checkpoint, winner.task, path, "subagent", None, winner.file)
                stale.before = losers[-1].after
                stale.subagent = self._subagents.name_of_task(checkpoint, winner.task)
                stale.origin = "subagent" if stale.subagent else "other"
                loss = Loss("stale_copy", path, stale.id)
                winner.writes.append(stale)
            elif losers:
                loss = Loss("race", path, winner.writes[-1].id)
            for logged in losers:
                logged.lost = loss
            if winner.writes:
                files.fresh[path] = self._last[checkpoint.ns][path] = winner.writes
            _put(files.written, path, winner.file)

    def _winner(self, checkpoint: Checkpoint, path: str, rivals: list[_Claim], files: _Files) -> _Claim:
        """Older savers keep no order among tasks, but the next checkpoint tells who won."""
        child = self._tree.after(checkpoint) if len(rivals) > 1 and step_saved_at_exit(rivals[0].task) is None else None
        if child is None:
            return rivals[-1]
        shown = next((it.file for it in child.changes if it.path == path), files.shown.get(path))
        return next((claim for claim in reversed(rivals) if claim.file == shown), rivals[-1])

    def _claims(self, checkpoint: Checkpoint, task: Task, seen: Mapping[str, File]) -> dict[str, _Claim]:
        written = dict.fromkeys(seen, None) | dict(task.files) if task.replaces_files else task.files
        claims = {path: _Claim(task, file, []) for path, file in written.items()}
        for logged in self._of_task.get((checkpoint.checkpoint_id, task.id), ()):
            for path in _claim_own_change(logged, written, seen):
                claims[path].writes.append(logged)
        if ns := self._subagents.run_by(checkpoint, task):
            for path, writes in self._last[ns].items():
                if path in claims:
                    claims[path].writes += writes
                elif path in seen and task.messages and writes[-1].after == ABSENT:
                    writes[-1].lost = Loss("not_returned", path)
        is_seed = checkpoint.ns != ROOT and is_input(checkpoint, task)
        for path, claim in claims.items():
            if not claim.writes and not is_seed and claim.file != seen.get(path):
                logged = self._add(checkpoint, task, path, _origin_of(path), seen.get(path), claim.file)
                if self._tree.is_update(checkpoint, task):
                    logged.origin = "update_state"
                elif is_input(checkpoint, task) or task.id == NULL_TASK:
                    logged.origin = "input"
                elif logged.origin == "other" and (name := self._subagents.name_of_task(checkpoint, task)):
                    logged.origin, logged.subagent = "subagent", name
                claim.writes.append(logged)
        return claims

    def _add(
        self, checkpoint: Checkpoint, task: Task | None, path: str, origin: Origin, old: File | None, new: File | None
    ) -> LoggedWrite:
        logged = LoggedWrite(
            f"{checkpoint.checkpoint_id}/{task.id if task else ''}/{path}", checkpoint, task, path, origin
        )
        logged.key, logged.evidence, logged.before, logged.after = path, "recorded", version_of(old), version_of(new)
        self.writes.append(logged)
        return logged


def _claim_own_change(
    logged: LoggedWrite, written: Mapping[str, File | None], seen: Mapping[str, File]
) -> Sequence[str]:
    """Find a call's own change among its task's writes, and return the paths that it changed."""
    assert logged.run and logged.path is not None
    deletes = logged.run.ran.name == "delete"
    for key in (logged.path, *suffixes(logged.path), *(["/"] if deletes else cut_keys(logged.path) if written else [])):
        if deletes:
            paths = logged.removed = tuple(path for path in written if written[path] is None and is_below(path, key))
        else:
            paths = (key,) if written.get(key) else ()
        if paths:
            logged.key, logged.evidence = key, "recorded"
            logged.before, logged.after = version_of(seen.get(key)), version_of(written.get(key))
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


def _match_by_replaying(
    writes: Sequence[LoggedWrite], changed: Mapping[str, File | None], before: Mapping[str, File], unseen: bool
) -> set[str]:
    """Place the calls that lead to a checkpoint's changes when replayed, and return the paths that they explain.

    `unseen` says that some changes may be another agent's, whose calls are not among these.
    """
    chains: dict[str, list[LoggedWrite]] = defaultdict(list)
    for logged in writes:
        chains[suffixes(logged.path or "")[0]].append(logged)
    fitting: dict[str, list[str]] = defaultdict(list)
    explained: set[str] = set()
    loose: list[str] = []
    for path, chain in chains.items():
        calls = [logged.run.ran for logged in chain if logged.run]
        for key in suffixes(path):
            gone = [it for it in changed if changed[it] is None and is_below(it, key)] if key == path else []
            if (key in changed and _replay_fits(calls, before.get(key), changed[key])) or (
                gone and calls[-1].name == "delete"
            ):
                fitting[key].append(path)
                explained.update([key, *gone])
                chain[-1].removed = tuple(gone)
                break
        else:
            # Something else changed the file after these calls, or they left it as it was.
            if path in changed or (path in before and _replay_fits(calls, before[path], before[path])):
                loose.append(path)
    for path in loose:
        if path not in explained:
            _place(chains[path], path, before.get(path), unsure=True)
    for key, paths in fitting.items():
        for path in paths:
            _place(chains[path], key, before.get(key), unsure=len(paths) > 1 or (unseen and path != key))
            chains[path][-1].after = version_of(changed.get(key))
    return explained


def _place(chain: Sequence[LoggedWrite], key: str, before: File | None, unsure: bool) -> None:
    version = version_of(before)
    for logged in chain:
        assert logged.run
        logged.key, logged.evidence, logged.before, logged.unsure = key, "matched", version, unsure
        version = logged.after = applied(logged.run.ran.name, logged.run.ran.args, version)


def _replay_fits(calls: Sequence[ToolCall], before: File | None, after: File | None) -> bool:
    version = version_of(before)
    for call in calls:
        version = applied(call.name, call.args, version)
    if after is None or version.data is not None:
        return version.data == (after and after.data) and version.certainty != "unknown"
    new = argument(calls[-1].args, "new_string")
    return bool(new and new in after.data)
