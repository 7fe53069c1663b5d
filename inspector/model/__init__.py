"""Frozen values that every other layer speaks in. Nothing here touches a database, a file or Qt."""
