"""PostgreSQL: the read-only connection, and the layout of its checkpoint tables."""
