"""A conversation or a write as Markdown for a bug report, with secrets masked."""

from inspector.analysis import bug_report
from inspector.analysis.conversation import agent_at
from inspector.model.subjects import Moment
from inspector.model.writes import Write
from inspector.sources.opened import Sources


def conversation_markdown(sources: Sources, moment: Moment) -> str:
    """All messages of the agent that the moment belongs to."""
    checkpoints = sources.need_checkpoints()
    state = checkpoints.state(moment.thread_id, moment.checkpoint_id)
    return bug_report.conversation_markdown(moment.thread_id, agent_at(checkpoints, moment), state)


def write_markdown(_: Sources, write: Write) -> str:
    """The call, where it landed, and the evidence for that."""
    return bug_report.write_markdown(write)
