"""The steps from a word list of any shape to a deck. `inktable.formats.wordlists.importing` is the way in."""
