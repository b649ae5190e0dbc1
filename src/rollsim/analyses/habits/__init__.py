"""How often each of a player's habits decided a move."""
