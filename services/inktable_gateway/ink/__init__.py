"""Relays each game's ink, and stores it in batches."""
