"""Rows of clean cells from text, CSV and xlsx files. The entry point is `reading.read_sheets`."""
