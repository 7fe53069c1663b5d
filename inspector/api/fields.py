"""How one field of a thread's state changed at a step."""

from inspector.formats.plain import pretty_json
from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.model.secrets import mask_values
from inspector.model.subjects import Comparison, Given
from inspector.model.threads import Checkpoint
from inspector.model.writes import ABSENT, UNKNOWN, Version
from inspector.sources.opened import Sources


def field_change(
    sources: Sources, thread_id: str, checkpoint_id: str, field: str, *, reveal: bool = False
) -> Comparison:
    """The field at the checkpoint's parent and at the checkpoint: a text as it is, and any other value as JSON."""
    checkpoints = sources.need_checkpoints()
    log = checkpoints.log(thread_id)
    checkpoint = log.checkpoint(checkpoint_id)

    def side(at: Checkpoint) -> Given:
        state = checkpoints.state(thread_id, at.checkpoint_id)
        note = tr("checkpoint {0}").format(at.checkpoint_id) if at.step is None else tr("step {0}").format(at.step)
        if field not in state.values:
            return Given(None, field, UNKNOWN if state.problems else ABSENT, note)
        value = state.values[field] if reveal else mask_values({field: state.values[field]})[field]
        text = value if isinstance(value, str) else pretty_json(value) + "\n"
        return Given(None, field, Version(text.encode(errors="replace")), note)

    parent = log.by_id.get(checkpoint.parent_id or "")
    before = side(parent) if parent else Given(None, field, UNKNOWN if checkpoint.parent_id else ABSENT)
    after = side(checkpoint)
    if before.version == after.version == ABSENT and field not in checkpoint.channels:
        raise NotFoundError(tr("The state has no field {0!r} at this step; `state` shows those it has.").format(field))
    return Comparison(before, after)
