"""`inktable load`."""
