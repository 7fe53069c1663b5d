"""One version of an entry, made ready for the viewer."""
