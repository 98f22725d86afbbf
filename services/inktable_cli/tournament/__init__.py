"""`inktable tournament`."""
