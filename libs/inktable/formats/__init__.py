"""The files that users bring and take away: decks, word lists, rosters and archives."""
