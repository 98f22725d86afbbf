"""Rows of clean cells from text, CSV and xlsx files. The entry point is `grid.Grid`."""
