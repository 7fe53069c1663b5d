"""Writes rebuilt from a thread's record, and where they landed.

`record` reads one thread by itself into `acts`: its calls (`calls`) and what they did to its files (`ledger`).
`placing` then looks for the rest in the Store and on disk (`entries`, `matching`), follows routes (`routing`) and
rebuilds contents (`contents`). `library` finds the other threads that bear on a question, and keeps their records.
"""
