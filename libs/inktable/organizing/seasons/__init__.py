"""Seasons. A season's table follows from its tournaments as they stand, and is never stored."""
