"""The host side of a sandbox run. `guest/` is the other side, and runs in the agent's own interpreter."""
