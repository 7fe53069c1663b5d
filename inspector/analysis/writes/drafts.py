"""Old names, until their callers have moved."""

from inspector.analysis.writes.edits import applied, argument

__all__ = ["applied", "argument"]
