"""Calls: the table of methods, and gRPC at both ends."""
