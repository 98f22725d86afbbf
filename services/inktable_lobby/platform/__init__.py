"""The calls that a platform makes with an API key."""
