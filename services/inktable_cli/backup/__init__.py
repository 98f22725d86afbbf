"""`inktable backup` and `inktable restore`."""
