"""The bots service: plays for the server's own bots, and for the opponents in practice games."""
