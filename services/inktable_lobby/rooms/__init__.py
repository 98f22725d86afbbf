"""Rooms: their logs, their directory, and the bots and word lists that hosts add to them."""
