"""No Limite's bots."""
