"""All JetStream and Redis code."""
