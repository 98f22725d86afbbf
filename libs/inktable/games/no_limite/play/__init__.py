"""How a game of No Limite is played: its moves, phases and events."""
