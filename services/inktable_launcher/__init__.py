"""Wires the services together and runs them, with a NATS and a Redis of their own if none are given."""
