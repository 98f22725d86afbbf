"""The feed of events: deriving it from the logs, and reading it."""
