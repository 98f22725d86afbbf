"""The lobby service: players, rooms and decks."""
