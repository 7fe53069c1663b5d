"""Finding a project's memory by reading its files. None of its code is run, and nothing is connected to."""
