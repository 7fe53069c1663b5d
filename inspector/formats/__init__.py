"""Bytes to values. Nothing named in the data is ever imported, unpickled or run."""
