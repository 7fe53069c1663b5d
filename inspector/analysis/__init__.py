"""What the sources mean: history, diffs, writes, search and diagnoses. Nothing here sees a row."""
