"""Joins the parts of a context to their entries in the three places, as those are now."""

from collections.abc import Sequence
from dataclasses import replace

from inspector.analysis.context.origins import LoadedFile, LoadingThread, OriginFinder
from inspector.analysis.context.parts import StepContext
from inspector.analysis.context.recalls import recalled_items, record_readers, tool_results
from inspector.analysis.context.skills import Skill
from inspector.analysis.owners.inference import ownership
from inspector.analysis.search.paths import in_force
from inspector.analysis.writes.calls import without_notice
from inspector.analysis.writes.thread_index import MOST_RELATED
from inspector.analysis.writes.tracing import follow_thread, learn_route_table
from inspector.analysis.writes.tree import CheckpointTree
from inspector.model.address import StateAddress, StoreAddress
from inspector.model.blame import History
from inspector.model.context import ContextPart, FileOrigin, ModelContext, RecalledItem
from inspector.model.routes import Route
from inspector.model.threads import ThreadLog
from inspector.model.users import RunValues
from inspector.model.writes import Write
from inspector.sources.opened import Sources

_MOST_READERS = 1_000
_ResultKey = tuple[str | None, str]


def with_origins(sources: Sources, given: Sequence[Route], step: StepContext) -> ModelContext:
    """Long work the first time, where the routes or the thread's user must be inferred."""
    parts = list(step.context.parts)
    log = sources.need_checkpoints().log(step.context.thread_id)
    files = {number: file for number, part in enumerate(parts) if (file := _file_of(part))}
    for number, origin in zip(files, _origins(sources, given, log, step, list(files.values())), strict=True):
        parts[number] = replace(parts[number], origin=origin)
    results = {number: it for number, it in step.messages.items() if it.role == "tool"}
    recalled = _recalled(sources, given, log) if results and sources.store else {}
    for number, message in results.items():
        if items := recalled.get((message.tool_call_id, without_notice(message.text))):
            parts[number] = replace(parts[number], recalled=items)
    return replace(step.context, parts=tuple(parts))


def with_recalls(sources: Sources, given: Sequence[Route], history: History, address: StoreAddress) -> History:
    """A record's history, with the threads whose tools gave the record back."""
    item = sources.need_store().get(address.namespace, address.key)
    readers = record_readers(sources, item, lambda: ownership(sources, given))[:_MOST_READERS] if item else []
    starts = sources.need_checkpoints().thread_starts([reader.thread_id for reader in readers])
    titles = dict(history.titles) | {name: start.title for name, start in starts.items() if start.title}
    return replace(history, readers=tuple(readers), titles=tuple(sorted(titles.items())))


def _file_of(part: ContextPart) -> LoadedFile | None:
    if part.kind == "memory":
        return LoadedFile("memory", part.name, (part.loaded or "").encode(errors="surrogatepass"))
    if part.kind == "skill":
        return LoadedFile("skill", part.name, Skill(part.title, part.text))
    return LoadedFile("named", part.saved_to) if part.saved_to else None


def _stamp(sources: Sources, given: Sequence[Route]) -> tuple[object, ...]:
    return *(source and source.stamp() for source in (sources.checkpoints, sources.store)), *given


def _origins(
    sources: Sources, given: Sequence[Route], log: ThreadLog, step: StepContext, files: Sequence[LoadedFile]
) -> list[FileOrigin]:
    if not files:
        return []

    def learn() -> tuple[Sequence[Route], Sequence[Write]]:
        *_, own = follow_thread(sources, given, log.thread_id, records=False)
        return in_force(learn_route_table(sources, given, MOST_RELATED).routes), own.writes

    has_places = bool(sources.store or sources.workspaces)
    stamp = log.thread_id, *_stamp(sources, given)
    routes, writes = sources.cache.get("context routes", stamp, learn) if has_places else (given, ())
    finder = OriginFinder(sources, given, routes, writes, lambda: ownership(sources, given))
    # The thread's own files count as they are at the end of this branch.
    tree, end = CheckpointTree(log), step.checkpoint
    while children := tree.children.get(end.checkpoint_id):
        end = children[-1]
    at = None if end.checkpoint_id == log.head else end.checkpoint_id
    own = {path: file.data for path, file in sources.need_checkpoints().files(log.thread_id, at).files.items()}
    elsewhere = [file.path for file in files if file.path not in own]
    finder.prepare(elsewhere)
    return [
        replace(it, address=replace(it.address, checkpoint_id=at)) if isinstance(it.address, StateAddress) else it
        for it in finder.origins(LoadingThread(RunValues(log).at(step.checkpoint), own), files)
    ]


def _recalled(sources: Sources, given: Sequence[Route], log: ThreadLog) -> dict[_ResultKey, tuple[RecalledItem, ...]]:
    """By call and result, for the whole thread: moving from step to step then reads nothing more."""

    def read() -> dict[_ResultKey, tuple[RecalledItem, ...]]:
        if not (results := list(tool_results(log))):
            return {}
        owners = ownership(sources, given)
        found = recalled_items(sources.need_store(), results, owners, owners.user_of_thread(log.thread_id))
        return {(result.call.id, result.text): items for result, items in zip(results, found, strict=True)}

    return sources.cache.get("recalled", (log.thread_id, *_stamp(sources, given)), read)
