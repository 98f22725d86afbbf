"""Backs up all that JetStream holds while it is being written, and restores it."""
