"""The ports that a service listens on, and their limits."""
