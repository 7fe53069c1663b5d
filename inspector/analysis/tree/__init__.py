"""Each place as a tree of folders, and that tree as the rows that a pane shows."""
