"""Quick match: who waits, and who sits with whom. Pure: no I/O, clock or global state."""
