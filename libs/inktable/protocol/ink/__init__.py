"""Ink: its checks, and what its chunks add up to. Pure: no I/O, clock or global state."""
