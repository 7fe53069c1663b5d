"""An entry's past: its versions and who set each line (`revisions`), and the threads that read it (`readers`)."""
