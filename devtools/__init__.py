"""What `dev.py` is made of. It runs before anything is installed, so it uses only the standard library."""
