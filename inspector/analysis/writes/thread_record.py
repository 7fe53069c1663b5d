"""Old names, until their callers have moved."""

from inspector.analysis.writes.thread_summary import ThreadSummary as ThreadRecord

__all__ = ["ThreadRecord"]
