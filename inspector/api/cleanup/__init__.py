"""Changing the user's data: each change is previewed first, and can be undone."""
