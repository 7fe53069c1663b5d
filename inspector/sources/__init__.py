"""One read-only adapter for each home of data. All SQL is here, and only `writable` holds SQL that writes."""
