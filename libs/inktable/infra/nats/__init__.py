"""NATS itself: the connection, JetStream streams, key-value records and subject names."""
