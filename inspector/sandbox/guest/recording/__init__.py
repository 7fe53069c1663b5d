"""Watches a whole program from inside each of its Python processes, and changes nothing that it does.

The program keeps its own model, savers and Stores. Each library is hooked as it is imported, and what the hooks see
goes to the `journal` for the host, and to the kept SQLite files.
"""
