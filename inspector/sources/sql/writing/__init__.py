"""Changing a SQL Store or saver. It is reached by name, from `sources/writable/opening.py`."""
