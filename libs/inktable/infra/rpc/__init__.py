"""Serving calls, and calls between services: handlers, tokens, paging and gRPC."""
