"""The versions of NATS that Inktable works with. The launcher reads this before any NATS client is installed."""

# Before this version, a cluster could accept both of two conflicting appends.
OLDEST_NATS = (2, 10, 27)
