"""Redis, which holds only what can be rebuilt from JetStream: cached states and projections."""
