"""One module for each job, which the runner finds by itself.

A module holds `ORDER`, its place in the table, and `measure(bench) -> Iterable[Figure]`.
"""
