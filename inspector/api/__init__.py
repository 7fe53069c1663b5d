"""Everything that the window and the terminal can ask for.

Each function takes the open `Sources` first, and takes and returns frozen values. The terminal calls it directly,
and the window through a worker. Long work is a generator, whose values are progress or partial results.
"""
