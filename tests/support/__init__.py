"""What the tests share: a real PostgreSQL, scripted agents and the corpus."""
