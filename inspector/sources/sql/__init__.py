"""What the SQLite and PostgreSQL adapters share: rows, delta replay and the Store."""
