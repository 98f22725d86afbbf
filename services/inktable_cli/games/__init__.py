"""`inktable games`: lists and exports a server's finished games."""
