"""Old names, until their callers have moved."""

from inspector.analysis.writes.thread_summary import is_uneventful
from inspector.analysis.writes.thread_summary import summarise_thread as read_record

__all__ = ["is_uneventful", "read_record"]
