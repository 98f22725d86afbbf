"""What an API key may be given."""

from enum import StrEnum


class Scope(StrEnum):
    players = "players"
    games = "games"
    moderation = "moderation"
    tournaments = "tournaments"
    webhooks = "webhooks"
