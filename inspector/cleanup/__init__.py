"""Everything that changes the user's data: previewed, confirmed, and undoable."""
