"""The rating model, which the leaderboards and the seasons share."""
