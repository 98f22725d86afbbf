"""The binary formats of JetStream's snapshots."""
