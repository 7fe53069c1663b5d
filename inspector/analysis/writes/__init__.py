"""Writes rebuilt from a thread's log, and where they landed. Start at `tracing`, which takes these steps in order.

1. `thread_summary` reads one thread by itself: its checkpoints (`tree`, `subagents`), its tool calls (`calls`), what
   they did to its own files (`state_changes`), and the files that deepagents wrote unasked (`overflow`).
2. `thread_index` keeps those summaries, and finds the other threads that bear on a question.
3. `placing` looks for the remaining writes in the Store and on disk (`entries`, `matching`), follows given and
   learned routes (`routing`), and rebuilds the texts before and after (`contents`, `edits`).
4. `records` adds what other tools, and nodes, put into the Store.
"""
