"""Corrections to the roster: other names, and removing whoever should not be on it."""
