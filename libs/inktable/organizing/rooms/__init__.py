"""Rooms: who is there, in which team, and what they play. Pure: no I/O, clock or global state."""
