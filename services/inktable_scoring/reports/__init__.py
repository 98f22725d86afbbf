"""Players' reports: their evidence, the moderators' queue, and their expiry."""
