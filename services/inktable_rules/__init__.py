"""The rules service: decides each move and appends it to the log."""
