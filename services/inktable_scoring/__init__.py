"""The scoring service: scoreboards, each player's history, and ratings. No game waits for it."""
