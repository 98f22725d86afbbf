"""Builds the shipped decks' lexicons into the user's cache, so that no server has to when its first game starts."""

from inktable.formats.decks.catalog import shipped_deck, shipped_names
from inktable.formats.decks.lexicon.building import with_own_lexicon

if __name__ == "__main__":
    for deck in filter(None, map(shipped_deck, shipped_names())):
        with_own_lexicon(deck)
