"""Runs inside the agent's interpreter. It needs only the standard library and what deepagents itself needs."""
