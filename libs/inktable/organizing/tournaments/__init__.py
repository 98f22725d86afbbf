"""Tournaments: rosters, seating, rounds, rulings and standings. Pure: no I/O, clock or global state."""
