"""`inktable season`."""
