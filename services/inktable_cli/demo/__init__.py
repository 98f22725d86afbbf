"""`inktable demo`."""
