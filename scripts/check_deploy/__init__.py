"""`make check-deploy`, and the programs that it shares with the tests."""
