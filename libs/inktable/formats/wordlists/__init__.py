"""The steps from a word list of any shape to a deck. The entry point is `importing.import_words`."""
