"""How one field of a thread's state changed at a step, or between two."""

from inspector.analysis.steps import step_number
from inspector.formats.plain import pretty_json
from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.model.secrets import mask_values
from inspector.model.subjects import Comparison, Given, Moment, TreeComparison
from inspector.model.writes import ABSENT, UNKNOWN, Version
from inspector.sources.opened import Sources


def field_change(
    sources: Sources, thread_id: str, checkpoint_id: str, field: str, *, reveal: bool = False
) -> Comparison:
    """The field at the checkpoint's parent and at the checkpoint: a text as it is, and any other value as JSON."""
    log = sources.need_checkpoints().log(thread_id)
    checkpoint = log.checkpoint(checkpoint_id)
    if checkpoint.parent_id in log.by_id:
        before = _field_at(sources, Moment(thread_id, checkpoint.parent_id), field, reveal)
    else:
        before = Given(None, field, UNKNOWN if checkpoint.parent_id else ABSENT)
    after = _field_at(sources, Moment(thread_id, checkpoint_id), field, reveal)
    if before.version == after.version == ABSENT and field not in checkpoint.channels:
        raise NotFoundError(tr("The state has no field {0!r} at this step; `state` shows those it has.").format(field))
    return Comparison(before, after)


def field_between(sources: Sources, trees: TreeComparison, field: str, *, reveal: bool = False) -> Comparison:
    """The same, at any two moments."""
    return Comparison(_field_at(sources, trees.before, field, reveal), _field_at(sources, trees.after, field, reveal))


def _field_at(sources: Sources, moment: Moment, field: str, reveal: bool) -> Given:
    checkpoints = sources.need_checkpoints()
    state, log = checkpoints.state(moment.thread_id, moment.checkpoint_id), checkpoints.log(moment.thread_id)
    step = step_number(log, log.checkpoint(moment.checkpoint_id or log.head))
    note = tr("checkpoint {0}").format(state.checkpoint_id) if step is None else tr("step {0}").format(step)
    if field not in state.values:
        return Given(None, field, UNKNOWN if state.problems else ABSENT, note)
    value = state.values[field] if reveal else mask_values({field: state.values[field]})[field]
    text = value if isinstance(value, str) else pretty_json(value) + "\n"
    return Given(None, field, Version(text.encode(errors="replace")), note)
