"""Bots that really draw and guess. Each has one live channel, and knows only what its own seat is shown."""

from inktable.bots.sketchers.bot import Bot
from inktable.bots.sketchers.mind import Mind

__all__ = ["Bot", "Mind"]
