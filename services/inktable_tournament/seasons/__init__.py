"""Seasons: their calls, their cached tables and their files."""
