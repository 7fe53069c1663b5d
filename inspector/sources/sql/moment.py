"""A thread at one checkpoint, read from as few rows as that takes."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from inspector.formats.blobs import UnreadableError, expand
from inspector.formats.files import split_overwrite, state_file
from inspector.formats.messages import as_list, read_message, reduce_messages
from inspector.model.errors import Problem
from inspector.model.files import File, Snapshot, changes_between
from inspector.model.language import tr
from inspector.model.threads import NULL_TASK, State
from inspector.sources.sql.replay import (
    FILES,
    MESSAGES,
    apply_files,
    discarded,
    follow_trails,
    unreadable,
)
from inspector.sources.sql.rows import Body, CheckpointRow, Decoder, Layout, by_checkpoint, select_writes, step_in

# Growing batches keep the usual read small, and the number of round trips bounded.
_BATCHES = (16, 256)
_INTERNAL_CHANNELS = ("__", "branch:", "start:", "join:")


class _Recipe(NamedTuple):
    start: Any
    writes: list[Any]
    pending: list[Any]


class Moment:
    def __init__(self, layout: Layout, decoder: Decoder, row: CheckpointRow, *, with_pending: bool) -> None:
        self._layout = layout
        self._decoder = decoder
        self._row = row
        self._with_pending = with_pending
        self._problems: list[Problem] = []

    def files(self) -> Snapshot:
        recipe = self._recipes([FILES])[FILES]
        values = self._reduce_files([recipe.start, *recipe.writes])
        saved = _as_files(values)
        files = _as_files(self._reduce_files([values, *recipe.pending])) if recipe.pending else saved
        step = step_in(self._row.metadata)
        return Snapshot(self._row.id, step, files, changes_between(saved, files), self._found_problems())

    def state(self) -> State:
        try:
            body = self._decoder.body(self._row)
        except UnreadableError:
            body = Body(None, (), {})  # Following the trails reports it.
        counters = self._row.metadata.get("counters_since_delta_snapshot")
        deltas = [name for name in counters if name in body.channels] if isinstance(counters, dict) else []
        values = self._stored_values(body)
        for channel, recipe in self._recipes(list(dict.fromkeys([MESSAGES, FILES, *deltas]))).items():
            if writes := recipe.writes + recipe.pending:
                values[channel] = self._reduce(channel, recipe.start, writes)
            elif recipe.start is not None:
                values[channel] = recipe.start
        messages = tuple(map(read_message, as_list(values.get(MESSAGES))))
        return State(self._row.id, values, messages, self._found_problems())

    def _found_problems(self) -> tuple[Problem, ...]:
        return tuple(dict.fromkeys(self._problems))

    def _stored_values(self, body: Body) -> dict[str, Any]:
        values = {}
        by_node = (body.versions_seen, self._row.metadata.get("writes"))
        nodes = {node for record in by_node if isinstance(record, dict) for node in record}
        for channel in body.values:
            if channel not in body.channels or str(channel).startswith(_INTERNAL_CHANNELS):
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

    def _recipes(self, channels: Sequence[str]) -> dict[str, _Recipe]:
        row, database = self._row, self._layout.database
        trails = follow_trails(self._decoder, self._lineage(channels), channels)
        ancestors = {checkpoint_id for trail in trails for checkpoint_id in trail.ancestors}
        in_lineage, ids = database.one_of("checkpoint_id", [row.id, *ancestors])
        in_channels, names = database.one_of("channel", channels)
        where = f"thread_id = ? AND checkpoint_ns = ? AND {in_lineage} AND {in_channels}"
        writes = by_checkpoint(select_writes(self._layout, where, [row.thread_id, row.ns, *ids, *names]))
        own = writes.get(row.id, [])
        immediate = [write for write in own if write.task_id == NULL_TASK]
        pending = [write for write in own if write.task_id != NULL_TASK and self._with_pending]
        recipes = {}
        for trail in trails:
            earlier = [write for ancestor in reversed(trail.ancestors) for write in writes.get(ancestor, ())]
            applied = trail.decoded(self._decoder, earlier + immediate)
            recipes[trail.channel] = _Recipe(trail.start, applied, trail.decoded(self._decoder, pending))
            if trail.written and not (trail.found or applied or trail.problems):
                trail.problems.append(discarded(trail.channel))
            self._problems += trail.problems
        return recipes

    def _lineage(self, channels: Sequence[str]) -> Iterator[CheckpointRow]:
        """The checkpoint and its ancestors. Ids only suggest which rows to fetch; parents decide."""
        row: CheckpointRow | None = self._row
        batches = iter(_BATCHES)
        fetched: dict[str, CheckpointRow] = {}
        seen: set[str] = set()
        while row and row.id not in seen:
            seen.add(row.id)
            yield row
            if row.parent_id is None:
                return
            if row.parent_id not in fetched:
                where = "thread_id = ? AND checkpoint_ns = ? AND checkpoint_id <= ?"
                rows = self._layout.select(where, [row.thread_id, row.ns, row.parent_id], channels, next(batches, None))
                fetched |= {found.id: found for found in rows}
            row = fetched.get(row.parent_id)


def _as_files(values: dict[str, Any]) -> dict[str, File]:
    return {str(path): state_file(str(path), value) for path, value in values.items()}
