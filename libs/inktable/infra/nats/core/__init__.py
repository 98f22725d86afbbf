"""The parts of the NATS client. It is written here so that a message costs no task, queue or timer."""
