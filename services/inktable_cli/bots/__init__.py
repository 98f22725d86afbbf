"""`inktable bots`."""
