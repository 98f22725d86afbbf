"""A game's drawings in the raw NDJSON format of Google's Quick, Draw!."""
