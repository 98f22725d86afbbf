"""Inktable's own deck files: reading and writing them, and the ones that it ships."""
