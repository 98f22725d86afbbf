"""Inktable's library: the rules, the store, the public API and the Python SDK."""
