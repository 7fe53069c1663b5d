"""A sandbox run: its `request`, the `script` in that, and the `events` that it answers with."""
