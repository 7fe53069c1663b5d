"""Changing Redis: DUMP, DEL, RESTORE and expiry in one transaction, under WATCH."""
