"""One thread up close: its steps, and its conversation and raw state at a moment."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from inspector.analysis.conversation import agent_at, locate_message, masked_messages, reads_env_file
from inspector.analysis.outline import outline_of
from inspector.analysis.secrets.masking import mask_text
from inspector.analysis.steps import steps_of
from inspector.analysis.turn_rows import turn_rows
from inspector.formats.plain import pretty_json
from inspector.model.browsing import Conversation, StatePath, StateRow, StepRow
from inspector.model.errors import NotFoundError, Problem
from inspector.model.language import tr
from inspector.model.messages import Message
from inspector.model.outline import Outline
from inspector.model.page import PAGE_SIZE, Page
from inspector.model.search import MessageKey
from inspector.model.secrets import CLASS_KEY, mask_values
from inspector.model.subjects import Moment
from inspector.model.text import one_line
from inspector.model.threads import ThreadLog
from inspector.sources.opened import Sources

_SHOWN_CHARACTERS = 420


def thread_outline(sources: Sources, thread_id: str) -> Outline:
    """Each prompt is cut to one line, with its secrets masked."""
    return _outline(sources, sources.need_checkpoints().log(thread_id))


def step_page(
    sources: Sources, moment: Moment, limit: int, everything: bool, folded: Collection[str] = (), text: str = ""
) -> tuple[Page[StepRow], tuple[Problem, ...]]:
    """The newest steps under their turns, or those around the moment if it is further back."""
    log = sources.need_checkpoints().log(moment.thread_id)
    outline, steps = _outline(sources, log), steps_of(log, everything=everything, keep=moment.checkpoint_id)
    rows = turn_rows(steps, outline, folded, text)
    turn = outline.turn_at(moment.checkpoint_id)
    places = (
        number
        for number, row in enumerate(rows)
        if row.step.checkpoint_id == moment.checkpoint_id or (row.folded and row.turn == turn)
    )
    here = next(places, 0)
    start = 0 if here < limit else here - limit // 2
    shown = (row._replace(step=row.step._replace(text=_masked(row.step.text))) for row in rows[start : start + limit])
    return Page(tuple(shown), len(rows), start), log.problems


def conversation(
    sources: Sources,
    moment: Moment,
    call_id: str | None,
    before: int,
    after: int,
    revealed: bool,
    number: int | None = None,
) -> Conversation:
    """The messages around a call, or around the one with this `number`, or else the last ones."""
    checkpoints = sources.need_checkpoints()
    state = checkpoints.state(moment.thread_id, moment.checkpoint_id)
    page = message_page(sources, state.messages, call_id, before, after, revealed, number)
    return Conversation(page, agent_at(checkpoints, moment), state.problems)


def message_page(
    _sources: Sources,
    messages: Sequence[Message],
    call_id: str | None,
    before: int,
    after: int,
    revealed: bool,
    number: int | None = None,
) -> Page[Message]:
    """The same, of any conversation, such as a sandbox run's."""
    calling = [index for index, it in enumerate(messages) if any(call.id == call_id for call in it.tool_calls)]
    anchor = calling[-1] if call_id and calling else len(messages) if number is None else number
    start = max(0, anchor - before)
    # Of the earlier messages, only a call on a `.env` file bears on how these are masked.
    earlier = [it for it in messages[:start] if any(map(reads_env_file, it.tool_calls))]
    wanted = _messages([*earlier, *messages[start : anchor + after]], revealed)[len(earlier) :]
    shown = tuple(_shortened(message, revealed) for message in wanted)
    return Page(shown, len(messages), start)


def find_message(sources: Sources, first: Moment, key: MessageKey) -> tuple[Moment, int | None]:
    """Where to open the chat for a message that search found. The number is None if no saved state shows it."""
    return locate_message(sources.need_checkpoints(), first, key)


def whole_message(sources: Sources, moment: Moment, number: int, revealed: bool) -> bytes:
    state = sources.need_checkpoints().state(moment.thread_id, moment.checkpoint_id)
    return message_text(sources, state.messages, number, revealed)


def message_text(_sources: Sources, messages: Sequence[Message], number: int, revealed: bool) -> bytes:
    parts = []
    for message in _messages(messages, revealed)[number : number + 1]:
        parts += [message.text, *(f"{call.name}({pretty_json(call.args)})" for call in message.tool_calls)]
    return "\n\n".join(filter(None, parts)).encode(errors="backslashreplace")


def state_rows(
    sources: Sources, moment: Moment, opened: Collection[StatePath], revealed: bool
) -> tuple[tuple[StateRow, ...], tuple[Problem, ...]]:
    values, problems = _raw_state(sources, moment, revealed)
    rows = _rows(values, (), opened)
    return tuple(rows if revealed else (row._replace(text=_masked(row.text)) for row in rows)), problems


def state_json(sources: Sources, moment: Moment, path: StatePath, revealed: bool) -> bytes:
    value: Any = _raw_state(sources, moment, revealed)[0]
    for part in path:
        value = dict(_parts(value)).get(part)
    return pretty_json(value).encode(errors="backslashreplace")


def unreadable_bytes(sources: Sources, thread_id: str, checkpoint_id: str) -> bytes:
    data = sources.need_checkpoints().undecodable_bytes(thread_id, checkpoint_id)
    if data is None:
        raise NotFoundError(tr("It can be decoded, but has an unexpected shape; the Fields tab shows it."))
    return data


def _outline(sources: Sources, log: ThreadLog) -> Outline:
    def make() -> Outline:
        outline = outline_of(log)
        turns = {
            turn.id: turn._replace(text=one_line(_masked(turn.text[: 4 * _SHOWN_CHARACTERS]), 200))
            for turn in outline.turns.values()
        }
        return replace(outline, turns=turns)

    # With the same checkpoints, a task that has finished since can still name a turn or a subagent's call.
    stamp = tuple((it.checkpoint_id, len(it.tasks)) for it in log.checkpoints)
    return sources.cache.get((thread_outline, log.thread_id), stamp, make)


def _raw_state(sources: Sources, moment: Moment, revealed: bool) -> tuple[Mapping[str, Any], tuple[Problem, ...]]:
    checkpoints = sources.need_checkpoints()
    state = checkpoints.state(moment.thread_id, moment.checkpoint_id)
    checkpoint = checkpoints.log(moment.thread_id).by_id.get(state.checkpoint_id)
    values = {"values": state.values, "metadata": checkpoint.metadata if checkpoint else {}}
    return values if revealed else mask_values(values), state.problems


def _parts(value: Any) -> Iterator[tuple[str | int, Any]]:
    if isinstance(value, Mapping):
        yield from ((str(name), entry) for name, entry in value.items() if name != CLASS_KEY)
    elif isinstance(value, list | tuple):
        yield from enumerate(value)


def _rows(value: Any, path: StatePath, opened: Collection[StatePath]) -> Iterator[StateRow]:
    for name, entry in islice(_parts(value), PAGE_SIZE):
        here = (*path, name)
        if not isinstance(entry, Mapping | list | tuple):
            text = entry if isinstance(entry, str) else repr(entry[:100] if isinstance(entry, bytes) else entry)
            yield StateRow(here, len(path), str(name), one_line(text), None, open=False)
            continue
        kind = str(entry.get(CLASS_KEY, "")).rpartition(".")[2] if isinstance(entry, Mapping) else ""
        yield StateRow(here, len(path), str(name), kind, len(entry) - bool(kind), here in opened)
        if here in opened:
            yield from _rows(entry, here, opened)
    if len(value) > PAGE_SIZE + 1:
        yield StateRow((*path, -1), len(path), "…", "", len(value) - PAGE_SIZE, open=False)


def _messages(messages: Sequence[Message], revealed: bool) -> Sequence[Message]:
    return messages if revealed else masked_messages(messages)


def _masked(text: str) -> str:
    """Tokens in prose take too long to look for everywhere, so only what is about to be shown is searched."""
    return mask_text(text, "")


def _argument(value: object, revealed: bool) -> str:
    text = str(value)[:_SHOWN_CHARACTERS]
    return one_line(text if revealed else _masked(text), 120)


def _shortened(message: Message, revealed: bool) -> Message:
    start = message.text[: 4 * _SHOWN_CHARACTERS]
    lines = (start if revealed else _masked(start))[:_SHOWN_CHARACTERS].strip().split("\n")
    text = "\n".join(lines[:6]) + ("…" if len(lines) > 6 or len(message.text) > _SHOWN_CHARACTERS else "")
    calls = tuple(
        replace(call, args={name: _argument(value, revealed) for name, value in call.args.items()})
        for call in message.tool_calls
    )
    return replace(message, text=text, tool_calls=calls)
