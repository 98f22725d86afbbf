"""Records the test vectors in `vectors/` from a running server."""
