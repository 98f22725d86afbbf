"""The bots service: plays for the bots that hosts and quick match have added, through the gateway like any client."""
