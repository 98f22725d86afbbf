"""What several commands share: flags, files, printing, signals and calls to a server."""
