"""Folders: an agent's workspace, or one SQLite database for each thread."""
