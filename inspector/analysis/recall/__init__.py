"""Searching a Store by meaning, and finding the items whose vectors are missing or out of date."""
