"""Turns what the guest and the disk show into calls and writes."""
