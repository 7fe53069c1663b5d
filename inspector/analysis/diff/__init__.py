"""Differences between sets of files, between lines, and between the words of a line."""
