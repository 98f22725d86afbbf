"""What every game is built on: the engine, decks and ink. Pure: no I/O, clock or global state."""
