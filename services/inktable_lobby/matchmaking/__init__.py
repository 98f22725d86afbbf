"""Quick match: who waits, and who sits with whom."""
