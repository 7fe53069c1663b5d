"""Starts the guest's process, and talks with it."""
