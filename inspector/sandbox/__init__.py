"""Runs an agent where it can change nothing, and tells where each write lands.

`runner` plays a run from start to end, and `recorder` records a whole program. They stand on these, each of which
imports only those below it:

    host/       starts the guest's process, and talks with it
    observing/  turns what the guest and the disk show into calls and writes
    planning/   turns a request into turns to play, before any process starts
    isolation/  all that the agent can reach: disk, Store, environment and network

`guest/` is the other side, and runs in the agent's own interpreter. `scripts`, `script_titles`, `expectations` and
`lab` read and judge scripted runs.
"""
