"""The scoring service: scoreboards, each player's history, ratings and webhooks. No game waits for it."""
