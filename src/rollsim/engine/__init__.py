"""What a game is, and what is built on that once for every game."""
