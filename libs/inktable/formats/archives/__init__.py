"""Archives of finished games, and what can be read from them."""
