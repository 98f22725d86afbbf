"""Keeps logs: load, de-duplicate, decide, append, cache, publish."""
