"""Tournaments' broadcasts. A watched game is read once for all its viewers, who join no room."""
