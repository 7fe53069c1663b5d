"""From the command line to a standing window, and back to a tidy exit."""
