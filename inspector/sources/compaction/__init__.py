"""Which of a thread's records its agent needs to go on, for any saver. docs/reference/shrinking.md has the rules."""
