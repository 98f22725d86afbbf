"""The gateway: the only service that clients can reach. It knows no game's rules."""
