"""The game-by-game tables and the records: their rows, how they are played, and their files."""
