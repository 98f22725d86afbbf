"""Records what API keys do, and serves that record."""
