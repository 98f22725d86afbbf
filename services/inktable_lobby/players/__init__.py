"""Finding, renaming, muting and banning players."""
