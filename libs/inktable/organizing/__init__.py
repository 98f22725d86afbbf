"""How people get to their games: rooms and tournaments. Pure: no I/O, clock or global state."""
