"""Turns a request into turns to play, before any process starts."""
