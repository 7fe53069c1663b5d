"""Runs `api` functions in another process, so that the window only draws."""
