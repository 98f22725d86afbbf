"""Rows of clean cells from text, CSV and xlsx files. `reading.read_sheets` is the way in."""
