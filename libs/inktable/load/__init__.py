"""The load generator: many six-player games of Pictomania from one core, timed from when each message was due."""
