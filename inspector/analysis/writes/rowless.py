"""Calls whose write rows are gone, as after `durability="exit"` or in a shallow saver, matched to thread files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from inspector.analysis.writes.drafts import WriteDraft, applied, argument, version_of
from inspector.analysis.writes.paths import is_below, suffixes
from inspector.model.files import File
from inspector.model.messages import ToolCall


def match_rowless(
    drafts: Sequence[WriteDraft], changed: Mapping[str, File | None], before: Mapping[str, File], unseen: bool
) -> set[str]:
    """Place the calls that lead to a checkpoint's changes when replayed, and return the paths that they explain.

    `unseen` says that some changes may be another agent's, whose calls are not among these.
    """
    chains: dict[str, list[WriteDraft]] = defaultdict(list)
    for draft in drafts:
        chains[suffixes(draft.path or "")[0]].append(draft)
    fitting: dict[str, list[str]] = defaultdict(list)
    explained: set[str] = set()
    loose: list[str] = []
    for path, chain in chains.items():
        calls = [draft.run.ran for draft in chain if draft.run]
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


def _place(chain: Sequence[WriteDraft], key: str, before: File | None, unsure: bool) -> None:
    version = version_of(before)
    for draft in chain:
        assert draft.run
        draft.key, draft.evidence, draft.before, draft.unsure = key, "matched", version, unsure
        version = draft.after = applied(draft.run.ran.name, draft.run.ran.args, version)


def _replay_fits(calls: Sequence[ToolCall], before: File | None, after: File | None) -> bool:
    version = version_of(before)
    for call in calls:
        version = applied(call.name, call.args, version)
    if after is None or version.data is not None:
        return version.data == (after and after.data) and version.certainty != "unknown"
    new = argument(calls[-1].args, "new_string")
    return bool(new and new in after.data)
