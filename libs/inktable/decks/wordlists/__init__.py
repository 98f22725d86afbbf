"""The steps from a word list of any shape to a deck. `inktable.decks.importing` is the way in."""
