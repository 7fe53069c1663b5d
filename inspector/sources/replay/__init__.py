"""From a saver's records to logs, files and state, for any database. It knows delta channels, and no SQL."""
