"""Infrastructure: NATS, Redis, what is stored in them, RPC, and the shell that every service runs in."""
