"""A `.jsonl` export as a read-only source. It supplies only the primitives."""
