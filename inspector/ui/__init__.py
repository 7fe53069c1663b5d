"""The window. It only draws: all reading happens in worker processes."""
