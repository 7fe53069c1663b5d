"""Clean-up and edits. With no transaction, each document changes only on condition that it is as it was read."""
