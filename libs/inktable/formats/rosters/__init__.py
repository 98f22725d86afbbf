"""A tournament's roster, from a file or a pasted list. `reading` is the way in."""
