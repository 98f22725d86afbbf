"""Plays games on a cluster on loopback while its parts fail, then checks the log against what the players saw."""
