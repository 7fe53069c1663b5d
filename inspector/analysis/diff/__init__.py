"""Differences between lines, and between the words of a line."""

from inspector.analysis.diff.lines import count_changes, diff_blocks, line_counts, split_lines
from inspector.analysis.diff.words import changed_words

__all__ = ["changed_words", "count_changes", "diff_blocks", "line_counts", "split_lines"]
