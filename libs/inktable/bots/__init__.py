"""Players built on nothing but the SDK."""
