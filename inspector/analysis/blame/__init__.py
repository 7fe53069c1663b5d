"""An entry's past. `history` gathers its versions with who set each line (`revisions`), and its `readers`."""
