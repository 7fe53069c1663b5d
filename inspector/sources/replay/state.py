"""A thread at one checkpoint, read from as few rows as that takes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, NamedTuple

from inspector.formats.blobs import UnreadableError, expand
from inspector.formats.files import split_overwrite, state_file
from inspector.formats.messages import as_list, read_message, reduce_messages
from inspector.model.compaction_note import note_in
from inspector.model.errors import Problem
from inspector.model.files import File, Snapshot, changes_between
from inspector.model.language import tr
from inspector.model.threads import (
    INTERNAL_CHANNELS,
    MEMORY_CHANNEL,
    NULL_TASK,
    ROOT,
    SUMMARY_CHANNEL,
    State,
    callers_of,
    is_deep_agent,
    nodes_of,
)
from inspector.sources.replay.channels import (
    FILES,
    MESSAGES,
    apply_files,
    discarded,
    follow_trails,
    unreadable,
)
from inspector.sources.replay.reader import ThreadReader
from inspector.sources.replay.records import Body, CheckpointRecord, Decoder, WriteRecord, by_checkpoint, step_in

# Growing batches keep the usual read small, and the number of round trips bounded.
_BATCHES = (16, 256)
_WITHOUT_REDUCER = ("todos", "skills_metadata", "hitl_edited_tool_calls", MEMORY_CHANNEL, SUMMARY_CHANNEL)
_MOST_NODES = 20


class _Recipe(NamedTuple):
    start: Any
    writes: list[Any]
    pending: list[Any]
    written: bool


class StateReader:
    def __init__(self, reader: ThreadReader, decoder: Decoder, row: CheckpointRecord, *, with_pending: bool) -> None:
        self._reader = reader
        self._decoder = decoder
        self._row = row
        self._with_pending = with_pending
        self._problems: list[Problem] = []

    def files(self) -> Snapshot:
        recipe = self._recipes([FILES])[0][FILES]
        if not recipe.written and not recipe.pending and (inside := self._last_step_inside()):
            snapshot = StateReader(self._reader, self._decoder, inside, with_pending=self._with_pending).files()
            step, node = step_in(self._row.metadata), nodes_of(inside.ns)[-1]
            return replace(snapshot, checkpoint_id=self._row.id, step=step, node=node, node_checkpoint_id=inside.id)
        values = self._reduce_files([recipe.start, *recipe.writes])
        saved = _as_files(values)
        files = _as_files(self._reduce_files([values, *recipe.pending])) if recipe.pending else saved
        step = step_in(self._row.metadata)
        return Snapshot(
            self._row.id, step, files, changes_between(saved, files), self._found_problems(), nested=bool(self._row.ns)
        )

    def state(self) -> State:
        try:
            body = self._decoder.body(self._row)
        except UnreadableError:
            body = Body(None, (), {})  # Following the trails reports it.
        counters = self._row.metadata.get("counters_since_delta_snapshot")
        deltas = [name for name in counters if name in body.channels] if isinstance(counters, dict) else []
        values = self._stored_values(body)
        rebuilt = list(dict.fromkeys([MESSAGES, FILES, *deltas]))
        recipes, own = self._recipes(rebuilt, all_own=True)
        for channel, writes in self._own_writes(own, rebuilt).items():
            values[channel] = self._overwritten(channel, values.get(channel), writes)
        for channel, recipe in recipes.items():
            if writes := recipe.writes + recipe.pending:
                values[channel] = self._reduce(channel, recipe.start, writes)
            elif recipe.start is not None:
                values[channel] = recipe.start
        messages = tuple(map(read_message, as_list(values.get(MESSAGES))))
        return State(self._row.id, values, messages, self._found_problems())

    def _last_step_inside(self) -> CheckpointRecord | None:
        """The newest checkpoint of an agent with files that this graph has run as a node, on the way to this one."""
        row = self._row
        if row.ns != ROOT or is_deep_agent(row.metadata):
            return None
        tried: list[str] = []
        for _ in range(_MOST_NODES):
            inside = self._reader.newest_in_node(None if self._with_pending else row.id, tried)
            if inside is None:
                break
            if self._holds_files(inside) and self._leads_here(callers_of(inside.metadata).get(ROOT)):
                return inside
            tried.append(inside.ns)
        return None

    def _holds_files(self, row: CheckpointRecord) -> bool:
        try:
            return is_deep_agent(row.metadata) or FILES in self._decoder.body(row).channels
        except UnreadableError:
            return True  # Reading its files reports it.

    def _leads_here(self, checkpoint_id: str | None) -> bool:
        """Whether the tasks of that checkpoint are part of this moment."""
        if checkpoint_id is None or checkpoint_id == self._row.id:
            return checkpoint_id is not None and self._with_pending
        newer = takewhile(lambda row: row.id > checkpoint_id, self._lineage(()))
        # Compacting keeps only those runs that led to what is left.
        return any(row.parent_id == checkpoint_id or (not row.parent_id and note_in(row.metadata)) for row in newer)

    def _own_writes(self, own: Sequence[WriteRecord], rebuilt: Sequence[str]) -> dict[str, list[Any]]:
        """What this checkpoint's finished tasks wrote to the other channels, which `get_state` applies too."""
        row = self._row
        writes: dict[str, list[Any]] = {}
        for write in own:
            channel = str(write.channel)
            if channel in rebuilt or channel.startswith(INTERNAL_CHANNELS):
                continue
            if self._with_pending or write.task_id == NULL_TASK:
                try:
                    # Before 0.3, a node wrote its own name to a channel of that name.
                    if (value := self._decoder.value(write)) != channel:
                        writes.setdefault(channel, []).append(value)
                except UnreadableError as error:
                    self._problems.append(unreadable(tr("A write to `{0}`").format(channel), row.id, error))
        return writes

    def _overwritten(self, channel: str, stored: Any, writes: list[Any]) -> Any:
        """No database says whether a channel has a reducer. Lists, maps and numbers often do."""
        replaces, value = split_overwrite(writes[-1])
        if replaces or channel in _WITHOUT_REDUCER or (len(writes) == 1 and stored in (None, "", [], {})):
            return value
        if len(writes) > 1 or not isinstance(stored, str | bool):
            return self._reduce(channel, stored, writes)
        said = tr("`{0}` is shown as its pending write, which is right unless your graph gives it a reducer.")
        self._problems.append(Problem("incomplete", said.format(channel)))
        return value

    def _found_problems(self) -> tuple[Problem, ...]:
        return tuple(dict.fromkeys(self._problems))

    def _stored_values(self, body: Body) -> dict[str, Any]:
        values = {}
        by_node = (body.versions_seen, self._row.metadata.get("writes"))
        nodes = {node for record in by_node if isinstance(record, dict) for node in record}
        for channel in body.values:
            if channel not in body.channels or str(channel).startswith(INTERNAL_CHANNELS):
                continue
            try:
                value = expand(self._decoder.stored(body, channel))
            except UnreadableError as error:
                self._problems.append(unreadable(tr("The value of `{0}`").format(channel), self._row.id, error))
                value = {"unreadable": str(error)}
            # Before 0.3, LangGraph noted which node had just run in a channel named after the node.
            if value != channel or channel not in nodes:
                values[channel] = value
        return values

    def _reduce(self, channel: str, start: Any, writes: list[Any]) -> Any:
        if channel == MESSAGES:
            return reduce_messages(start, writes)
        if channel == FILES:
            return self._reduce_files([start, *writes])
        self._problems.append(
            Problem(
                "incomplete",
                tr("Only your graph can combine the writes to `{0}`, so they are shown in order.").format(channel),
            )
        )
        return {"snapshot": start, "writes": writes}

    def _reduce_files(self, writes: Sequence[Any]) -> dict[str, Any]:
        files: dict[str, Any] = {}
        for write in writes:
            replaces, written = split_overwrite(write)
            if written is None or isinstance(written, dict):
                apply_files(files, replaces, written or {})
            else:
                self._problems.append(
                    unreadable(tr("The `files` channel"), self._row.id, tr("it doesn't map paths to files"))
                )
        return files

    def _recipes(
        self, channels: Sequence[str], *, all_own: bool = False
    ) -> tuple[dict[str, _Recipe], list[WriteRecord]]:
        """Also the checkpoint's own writes, which the same read fetches: with `all_own`, those to any channel."""
        row = self._row
        trails = follow_trails(self._decoder, self._lineage(channels), channels)
        ancestors = {checkpoint_id for trail in trails for checkpoint_id in trail.ancestors}
        writes = by_checkpoint(self._reader.writes(row.ns, [row.id, *ancestors], channels, row.id if all_own else None))
        own = writes.get(row.id, [])
        immediate = [write for write in own if write.task_id == NULL_TASK]
        pending = [write for write in own if write.task_id != NULL_TASK and self._with_pending]
        recipes = {}
        for trail in trails:
            earlier = [write for ancestor in reversed(trail.ancestors) for write in writes.get(ancestor, ())]
            applied = trail.decoded(self._decoder, earlier + immediate)
            recipes[trail.channel] = _Recipe(trail.start, applied, trail.decoded(self._decoder, pending), trail.written)
            if trail.written and not (trail.found or applied or trail.problems):
                trail.problems.append(discarded(trail.channel))
            self._problems += trail.problems
        return recipes, own

    def _lineage(self, channels: Sequence[str]) -> Iterator[CheckpointRecord]:
        """The checkpoint and its ancestors. Ids only suggest which rows to fetch; parents decide."""
        row: CheckpointRecord | None = self._row
        batches = iter(_BATCHES)
        fetched: dict[str, CheckpointRecord] = {}
        seen: set[str] = set()
        while row and row.id not in seen:
            seen.add(row.id)
            yield row
            if row.parent_id is None:
                return
            if row.parent_id not in fetched:
                rows = self._reader.newest(row.ns, channels, next(batches, None), row.parent_id)
                fetched |= {found.id: found for found in rows}
            row = fetched.get(row.parent_id)


def _as_files(values: dict[str, Any]) -> dict[str, File]:
    return {str(path): state_file(str(path), value) for path, value in values.items()}
