"""Pushes tournaments' changes to the connections that follow them."""
