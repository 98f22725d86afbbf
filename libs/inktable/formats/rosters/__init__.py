"""A tournament's roster, from a file or a pasted list. The entry point is `reading.read_roster`."""
