"""The Store as the Memories page shows it."""
