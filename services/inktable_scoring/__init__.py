"""The scoring service: scoreboards and each player's history. No game waits for it."""
