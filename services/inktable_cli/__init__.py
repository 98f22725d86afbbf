"""The `inktable` command."""
