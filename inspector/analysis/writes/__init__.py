"""Writes rebuilt from a thread's record, and where they landed.

`record` reads one thread by itself: its calls (`calls`) and what they did to its files (`ledger`). `placing` then
looks for the rest in the Store and on disk (`matching`), follows routes (`routing`) and rebuilds contents (`contents`).
"""
