"""Turns commands into logged events: load, de-duplicate, decide, append, cache, publish."""
