"""Who may act: players, the identities made from them, and API keys."""
