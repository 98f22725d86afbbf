"""What every game shares: commits, chance, views and the table. Pure: no I/O, clock or global state."""
