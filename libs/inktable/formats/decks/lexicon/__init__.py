"""Works out a deck's lexicon from dictionaries. A server imports only `process`, `cache` and `recipe`."""
