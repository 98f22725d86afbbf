"""The scopes that an API key can be granted."""

from enum import StrEnum


class Scope(StrEnum):
    players = "players"
    games = "games"
    moderation = "moderation"
    tournaments = "tournaments"
    webhooks = "webhooks"
    audit = "audit"
    events = "events"
