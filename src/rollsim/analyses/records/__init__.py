"""The key `records`: each cell's first games, move by move."""
