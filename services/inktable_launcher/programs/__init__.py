"""Outside programs: finding or downloading them, and running them as child processes."""
