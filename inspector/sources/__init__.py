"""Reading each home of data: `protocols` says what is asked, and each folder answers for one kind of database."""
