"""What the user keeps between runs, and where."""
