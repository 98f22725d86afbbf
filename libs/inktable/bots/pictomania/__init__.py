"""Pictomania's bots."""
