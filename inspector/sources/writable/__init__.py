"""The only SQL that writes. Only `cleanup` may import it, and only a confirmed change opens a connection."""
