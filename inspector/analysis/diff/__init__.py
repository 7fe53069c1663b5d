"""Differences between lines, and between the words of a line."""
