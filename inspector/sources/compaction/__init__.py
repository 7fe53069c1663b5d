"""Which of a thread's records its agent needs to go on, for any saver. docs/shrinking.md has the rules."""
