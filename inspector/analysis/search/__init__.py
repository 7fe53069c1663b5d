"""Finding text in paths, keys and contents, in all three places."""
