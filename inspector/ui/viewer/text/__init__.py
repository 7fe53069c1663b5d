"""Drawing of text and diffs. Only the rows in view are ever laid out, so length costs nothing."""
