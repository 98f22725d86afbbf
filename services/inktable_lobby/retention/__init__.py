"""Takes things away: expired games and rooms, and evicted or erased players."""
