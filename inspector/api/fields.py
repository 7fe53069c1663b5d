"""How one field of a thread's state changed between two steps."""

from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

from inspector.analysis.steps import step_number
from inspector.formats.plain import pretty_json
from inspector.model.language import tr
from inspector.model.secrets import MASK, mask_values
from inspector.model.subjects import Comparison, Given, Moment, TreeComparison
from inspector.model.writes import ABSENT, UNKNOWN, Version
from inspector.sources.opened import Sources

_SHARED_ENTRIES = 20


class _Field(NamedTuple):
    """`lacking` stands for a value that isn't there, or isn't known."""

    value: Any = None
    note: str = ""
    lacking: Version | None = None


def field_between(sources: Sources, trees: TreeComparison, field: str, *, reveal: bool = False) -> Comparison:
    """A text as it is, and any other value as JSON. Long lists lose most of the start that they share."""
    sides = [_field_at(sources, moment, field, reveal) for moment in (trees.before, trees.after)]
    if all(isinstance(it.value, list) for it in sides):
        shared = len(list(takewhile(bool, map(eq, sides[0].value, sides[1].value))))
        if shared > _SHARED_ENTRIES:
            said = tr("{0} · from entry {1:,}")
            sides = [_Field(it.value[shared - 1 :], said.format(it.note, shared)) for it in sides]
    return Comparison(_side(field, sides[0]), _side(field, sides[1]))


def _field_at(sources: Sources, moment: Moment, field: str, reveal: bool) -> _Field:
    checkpoints = sources.need_checkpoints()
    state, log = checkpoints.state(moment.thread_id, moment.checkpoint_id), checkpoints.log(moment.thread_id)
    step = step_number(log, log.checkpoint(moment.checkpoint_id or log.head))
    note = tr("checkpoint {0}").format(state.checkpoint_id) if step is None else tr("step {0}").format(step)
    if field not in state.values:
        return _Field(note=note, lacking=UNKNOWN if state.problems else ABSENT)
    return _Field(state.values[field] if reveal else mask_values({field: state.values[field]})[field], note)


def _side(name: str, field: _Field) -> Given:
    if field.lacking:
        return Given(None, name, field.lacking, field.note)
    text = field.value if isinstance(field.value, str) else pretty_json(field.value) + "\n"
    # Two different secrets look the same once they are masked.
    note = tr("{0} · secrets masked").format(field.note) if MASK in text else field.note
    return Given(None, name, Version(text.encode(errors="replace")), note)
