"""Whose each thread and namespace is. Start at `inference`, the one definition that every feature asks.

`namespaces` finds the user's label in a namespace, with the help of `vocabulary`. `loaded_texts` finds the file that a
thread's loaded memory came from.
"""
