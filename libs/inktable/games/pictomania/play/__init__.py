"""How a game of Pictomania is played: its moves, phases and events."""
