"""What JetStream holds: the logs, and the records and streams beside them."""
