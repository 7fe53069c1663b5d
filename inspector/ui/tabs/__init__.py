"""The open thread up close, beside the panes: its steps, its conversation and its raw state."""
